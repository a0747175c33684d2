format: 2
url: '{{site}}/ada/notes/issues/new'
secrets: [password]
steps:
  - op: if
    checks: [{type: element_exists, role: button, name: Sign In}]
    then:
      - {op: type, name: Username or Email Address, text: ada}
      - {op: type, name: Password, text: '{{password}}', submit: true}
  - {op: type, name: Title, text: '{{title}}'}
  - {op: click, name: Create Issue}
  - {op: get, role: heading, pattern: '#(\d+)', as: number}
  - {op: nav, url: /ada/notes/issues/1}
  - {op: type, name: Leave a comment, text: 'See #{{number}}'}
  - {op: click, role: button, name: Comment}
