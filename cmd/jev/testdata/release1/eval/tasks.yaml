version: 1
url: ${SITE}/office/
tasks:
  - name: remind
    ops: [{op: click, name: Remind, within: '{{number}}'}]
    params: {number: INV-1042}
    checks: [{type: text_contains, text: 'Noted remind:INV-1042'}]
  - name: unlock
    ops:
      - {op: type, name: Passphrase, text: '{{code}}'}
      - {op: click, name: Unlock}
    secrets: {code: CODE}
    checks: [{type: text_contains, text: 'unlocked:true'}]
