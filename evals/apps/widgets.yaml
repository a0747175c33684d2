version: 1
about: Selects, date pickers, dialogs, editors, grids and sortable lists of widget libraries, judged by each library's own state.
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
  - name: monaco
    url: ${WIDGETS_URL}/widgets/monaco.html
    ops:
      - op: type
        name: Stack
        text: "services:\n  app:\n    image: web\n  db:\n    image: store\n"
      - op: type
        name: Config
        text: "{\n  \"ports\": [\n    1,\n    2,\n    3,\n    4,\n    5,\n    6,\n    7,\n    8,\n    9,\n    10,\n    11,\n    12\n  ]\n}"
    checks:
      - type: js
        expr: 'editors[0].getValue() === "services:\n  app:\n    image: web\n  db:\n    image: store\n"'
      - type: js
        expr: 'editors[1].getValue() === JSON.stringify({ports: Array.from({length: 12}, (_, i) => i + 1)}, null, 2)'
  - name: ag-grid
    url: ${WIDGETS_URL}/widgets/ag-grid.html
    ops:
      - {op: dblclick, name: Note 2}
      - {op: type, role: textbox, text: Warped, submit: true}
      - {op: click, name: Plank 3}
      - {op: scroll, name: Stock, amount: 4200}
      - {op: click, name: Plank 103, modifiers: [ControlOrMeta]}
    checks:
      - {type: js, expr: 'api.getDisplayedRowAtIndex(1).data.note === "Warped"'}
      - {type: js, expr: 'String(api.getSelectedRows().map((row) => row.item)) === "Plank 3,Plank 103"'}
  - name: sortablejs
    url: ${WIDGETS_URL}/widgets/sortable.html
    ops:
      - {op: drag, name: Mill, to: {name: Quay}}
      - {op: drag, name: Depot, to: {name: Mill}, place: top}
      - {op: drag, name: Budget, to: {name: Welcome}}
    checks: [{type: js, expr: 'order() === "School,Quay,Depot,Mill Budget,Welcome,Hiring,Safety"'}]
  - name: tinymce
    url: ${WIDGETS_URL}/widgets/tinymce.html
    ops:
      - {op: type, name: Story, text: "Kiln (gas)\n\n1 < 2"}
      - {op: keys, key: ControlOrMeta+a}
      - {op: click, name: Bold}
    checks:
      - type: js
        expr: 'tinymce.activeEditor.getContent() === "<p><strong>Kiln (gas)</strong></p>\n<p><strong>1 &lt; 2</strong></p>"'
  - name: tom-select
    url: ${WIDGETS_URL}/widgets/tom-select.html
    ops:
      - {op: select, name: Country, value: Guinea}
      - {op: select, name: Woods, values: [Elm, Yew]}
      - {op: select, name: Tools, values: [Saw, Vice]}
      - {op: select, name: Room, value: Room 250}
    checks: [{type: js, expr: 'lists.map((list) => list.getValue()).join(" ") === "Guinea Elm,Yew Saw,Vice r250"'}]
