format: 2
url: '{{site}}/admin/auth/user/'
sign_in: ./sign-in.yaml
steps:
  - op: each
    next: {name: '2'}
    as: user
    do:
      - {op: emit, values: {login: '{{user.Username}}', email: '{{user.Email address}}'}}
