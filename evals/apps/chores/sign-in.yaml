format: 2
url: '{{site}}/admin/login/'
secrets: [password]
steps:
  - {op: type, name: Username, text: admin}
  - {op: type, name: Password, text: '{{password}}', submit: true}
