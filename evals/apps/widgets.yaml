version: 1
about: Selects, date pickers, dialogs and editors of widget libraries. Each page keeps what its widgets told it in `state`.
tasks:
  - name: mui
    url: ${WIDGETS_URL}/widgets/mui.html
    ops:
      - {op: select, name: Size, value: Size L}
      - {op: select, name: City, value: Bern}
      - {op: toggle, name: Gift wrap, state: true}
      - {op: type, name: Volume, text: "40"}
      - {op: click, name: Add note}
      - {op: type, name: Text, text: Hello}
      - {op: click, name: Keep}
    checks: [{type: js, expr: 'String([state.size, state.city, state.gift, state.volume, state.note]) === "L,Bern,true,40,Hello"'}]
  - name: antd
    url: ${WIDGETS_URL}/widgets/antd.html
    ops:
      - {op: select, name: Fruit, value: Plum}
      - {op: select, name: Room, value: Room 250}
      - {op: type, name: Day, text: "2031-03-01"}
      - {op: click, name: "2031-03-14"}
      - {op: type, name: Weight, text: "35"}
      - {op: click, name: Rename}
      - {op: type, name: Name, text: Hello}
      - {op: click, name: OK}
    checks: [{type: js, expr: 'String([state.fruit, state.room, state.day, state.weight, state.name]) === "Plum,Room 250,2031-03-14,35,Hello"'}]
  - name: shoelace
    url: ${WIDGETS_URL}/widgets/shoelace.html
    ops:
      - {op: select, name: Colour, value: Green}
      - {op: toggle, name: Matte, state: true}
      - {op: click, name: Label it}
      - {op: type, name: Words, text: Hello}
      - {op: click, name: Keep}
    checks: [{type: js, expr: 'String(Object.values(state)) === "green,true,Hello"'}]
  - name: select2-flatpickr-quill-codemirror
    url: ${WIDGETS_URL}/widgets/classic.html
    ops:
      - {op: select, name: Country, value: Guinea}
      - {op: click, name: Arrival}
      - {op: click, name: "March 14, 2031"}
      - {op: type, name: Story, text: New story}
      - {op: type, name: Script, text: "fresh(1)\n  two"}
      - {op: click, name: Keep}
    checks: [{type: js, expr: 'String(Object.values(state)) === "Guinea,2031-03-14,New story\n,fresh(1)\n  two"'}]
