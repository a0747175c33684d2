format: 2
url: '{{site}}/admin/auth/user/'
sign_in: ./sign-in.yaml
steps:
  - op: each
    where: {Last name: Contractor}
    next: {name: '2'}
    as: user
    do:
      - {op: click, role: link, name: '{{user.Username}}'}
      - {op: toggle, name: Active, state: false}
      - {op: click, name: Save}
