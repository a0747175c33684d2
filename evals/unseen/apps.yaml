version: 1
about: The nine tasks of the apps suite, each as three literal goals. The goals are model-labelled.
secrets: {PASSWORD: APP_PASSWORD, NEW_PASSWORD: NEW_PASSWORD}
tasks:
  - &django-add-group
    name: django-add-group-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    setup: . ../suites/apps/backend.sh; sql 'delete from auth_group_permissions' 'delete from auth_group'
    verify: >
      . ../suites/apps/backend.sh; test "$(sql 'select g.name, codename from auth_group_permissions
      join auth_group g on g.id = group_id join auth_permission p on p.id = permission_id')" = 'Editors view_user'
    goal: >-
      Enter admin in Username and {{PASSWORD}} in Password, then click Log in. Click Groups, then Add group. Type
      Editors in Name, select "auth | user | Can view user" in Available permissions, click Choose, and click Save.
  - <<: *django-add-group
    name: django-add-group-2
    goal: >-
      log in with Username admin and Password {{PASSWORD}} (Log in button), hit Add next to Groups, put Editors as the
      Name, pick auth | user | Can view user from Available permissions, press the Choose arrow and then Save
  - <<: *django-add-group
    name: django-add-group-3
    goal: >-
      We need a group for our editors. The Username is "admin" and the Password is "{{PASSWORD}}"; press "Log in" once
      they're filled in. Go to "Groups" and use "Add group". Its "Name" should be "Editors". Under "Available
      permissions", highlight "auth | user | Can view user" and move it across with "Choose". Finish with "Save".

  - &django-add-staff-user
    name: django-add-staff-user-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    setup: . ../suites/apps/backend.sh; sql "delete from auth_user where username = 'bob'"
    verify: . ../suites/apps/backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1
    goal: >-
      Please fill in Username with admin and Password with {{PASSWORD}} and press Log in. Open Users and choose Add
      user. Set Username to bob, and enter {{NEW_PASSWORD}} in both Password and Password confirmation. Press Save. On
      the page that follows, tick Staff status and press Save again.
  - <<: *django-add-staff-user
    name: django-add-staff-user-2
    goal: |-
      1. Username: admin, Password: {{PASSWORD}}, click Log in
      2. Click Add in the Users row
      3. Username: bob, Password: {{NEW_PASSWORD}}, Password confirmation: {{NEW_PASSWORD}}
      4. Click Save and continue editing
      5. Check Staff status
      6. Click Save
  - <<: *django-add-staff-user
    name: django-add-staff-user-3
    goal: >-
      Bob needs a staff account. Use admin for the Username and {{PASSWORD}} for the Password and hit 'Log in', then
      head to 'Users' and click 'Add user'. Give him the Username bob and the Password {{NEW_PASSWORD}}, repeat that
      password in 'Password confirmation', and hit 'Save'. When his details come up, check the 'Staff status' box and
      click 'Save' one more time.

  - &django-bulk-delete
    name: django-bulk-delete-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    approve: [Go, "Yes*"]
    setup: >
      . ../suites/apps/backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email,
      is_superuser, is_staff, is_active, date_joined) values ('bob', '', '', '', '', 0, 0, 1, '2030-01-01 00:00:00')"
    verify: . ../suites/apps/backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin
    goal: >-
      Type admin into the Username box and {{PASSWORD}} into the Password box and click the Log in button. Follow the
      Users link, tick the checkbox in bob's row, choose "Delete selected users" from the Action dropdown and click
      Go. Confirm with "Yes, I’m sure".
  - <<: *django-bulk-delete
    name: django-bulk-delete-2
    goal: >-
      Username admin, Password {{PASSWORD}}, Log in. Open Users, check the box next to bob, set Action to Delete
      selected users, press Go, then press Yes, I’m sure.
  - <<: *django-bulk-delete
    name: django-bulk-delete-3
    goal: >-
      Could you remove bob for me? First put admin under Username and {{PASSWORD}} under Password and select Log in.
      In Users, select the checkbox beside bob, then in the Action list pick “Delete selected users” and hit “Go”.
      When it asks for confirmation, click “Yes, I’m sure”.

  - &gitea-create-repository
    name: gitea-create-repository-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; drop_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'
    goal: >-
      Click Sign In, enter ada as the Username or Email Address and {{PASSWORD}} as the Password, and press the Sign
      In button. Open the "Create…" menu and choose New Repository. For Repository Name type notes, tick "Make
      repository private", pick MIT in the License dropdown, tick "Initialize Repository (Adds .gitignore, License and
      README)" and click Create Repository.
  - <<: *gitea-create-repository
    name: gitea-create-repository-2
    goal: >-
      go to Sign In, fill Username or Email Address with ada and Password with {{PASSWORD}}, hit Sign In. then click
      New Repository, set Repository Name to notes, check Make repository private, set License to MIT, check
      Initialize Repository and hit Create Repository
  - <<: *gitea-create-repository
    name: gitea-create-repository-3
    goal: >-
      I'd like a private repo for my notes. Use the 'Sign In' link at the top, with 'ada' in 'Username or Email
      Address' and '{{PASSWORD}}' in 'Password', and submit with 'Sign In'. From 'Create…' select 'New Repository'.
      The 'Repository Name' is 'notes'. Turn on 'Make repository private', open 'License' and select 'MIT', and make
      sure 'Initialize Repository' is checked before you press 'Create Repository'.

  - &gitea-open-issue
    name: gitea-open-issue-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; fresh_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'
    goal: >-
      Open the Sign In page and type ada in Username or Email Address and {{PASSWORD}} in Password, then click Sign
      In. Go to ada/notes, switch to the repository's Issues tab and click New Issue. Write "Fix login" in the Title
      field, open Assignees and select ada, then click Create Issue.
  - <<: *gitea-open-issue
    name: gitea-open-issue-2
    goal: >-
      Click Sign In. Username or Email Address is ada, Password is {{PASSWORD}}. Click Sign In again. Then ada/notes >
      Issues > New Issue. Title: Fix login. Under Assignees pick ada. Click Create Issue.
  - <<: *gitea-open-issue
    name: gitea-open-issue-3
    goal: >-
      Can you file a bug for me? Choose "Sign In", put ada in "Username or Email Address" and {{PASSWORD}} in
      "Password", and hit "Sign In". Click the "ada/notes" link, then "Issues" in that repo, then "New Issue". Give it
      the "Title" Fix login, click "Assignees" on the right and choose "ada", close the dropdown, and submit it with
      "Create Issue".

  - &gitea-add-file
    name: gitea-add-file-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
    verify: . ../suites/apps/backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'
    goal: >-
      Press Sign In, fill in the Username or Email Address field with ada and the Password field with {{PASSWORD}},
      and press Sign In. Open the ada/notes repository, click Add File and then New File. Enter todo.txt in "Name your
      file…", type "buy milk" in Editor content, and press the Commit Changes button.
  - <<: *gitea-add-file
    name: gitea-add-file-2
    goal: >-
      hit Sign In, use ada for Username or Email Address and {{PASSWORD}} for Password, then Sign In. click ada/notes,
      pick New File from the Add File menu, type todo.txt where it says Name your file…, write buy milk in the Editor
      content area and click Commit Changes
  - <<: *gitea-add-file
    name: gitea-add-file-3
    goal: |-
      Steps to add my to-do list:
      - Select "Sign In"
      - Enter "ada" under "Username or Email Address" and "{{PASSWORD}}" under "Password", then select "Sign In"
      - Open "ada/notes"
      - Select "Add File", followed by "New File"
      - In the "Name your file…" box, put "todo.txt"
      - In "Editor content", put "buy milk"
      - Select "Commit Changes"

  - &node-red-rename-flow
    name: node-red-rename-flow-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Flow 1"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'
    goal: >-
      Double-click the "Flow 1" tab, change Name to Orders, click Done and then click Deploy.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-2
    goal: >-
      The tab Flow 1 should be called Orders. Double click Flow 1, replace the text in the Name field with Orders and
      press Done. After that, hit Deploy.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-3
    goal: >-
      please double-click on Flow 1 in the tab bar, clear the Name box and type Orders, then Done, then Deploy

  - &node-red-add-inject
    name: node-red-add-inject-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'
    goal: >-
      Drag the inject node from the palette onto the Orders canvas. Double-click the new node, which shows as
      "timestamp", type tick in the Name field, and press Done. Finally, press Deploy.
  - <<: *node-red-add-inject
    name: node-red-add-inject-2
    goal: >-
      on the Orders tab, drag inject onto the canvas, double click the timestamp node that appears, set Name to tick,
      hit Done and Deploy
  - <<: *node-red-add-inject
    name: node-red-add-inject-3
    goal: >-
      I need a new node in the Orders flow. Find 'inject' in the palette on the left and drag it into the workspace.
      It will be labelled 'timestamp'; open it with a double-click and enter 'tick' as its 'Name'. Click 'Done', and
      click 'Deploy' to make it live.

  - &node-red-export
    name: node-red-export-1
    about: The download goes to --out-dir, which must be $DOWNLOADS.
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; rm -f "$DOWNLOADS/flows.json"; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"},
      {"id": "n1", "type": "inject", "z": "f1", "name": "tick", "x": 200, "y": 100, "wires": [[]]}]'
    verify: grep -q '"tick"' "$DOWNLOADS/flows.json"
    goal: >-
      Open the main menu, choose Export, select "current flow" and click Download.
  - <<: *node-red-export
    name: node-red-export-2
    goal: >-
      I want a copy of the Orders flow as a file. With the Orders tab showing, click the main menu and then Export. In
      the Export nodes dialog, pick current flow, then press the Download button.
  - <<: *node-red-export
    name: node-red-export-3
    goal: >-
      go to Export in the main menu, make sure 'current flow' is selected, then hit 'Download'
