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
      Editors in the Name field, select "auth | user | Can view user" under Available permissions, click Choose, and
      click Save.
  - <<: *django-add-group
    name: django-add-group-2
    goal: >-
      log in with username admin and password {{PASSWORD}}, hit Add next to Groups, put Editors as the name, pick auth
      | user | Can view user from available permissions and move it over with the Choose arrow, then save
  - <<: *django-add-group
    name: django-add-group-3
    goal: >-
      We need a group for our editors. Fill in Username with "admin" and Password with "{{PASSWORD}}" and press "Log
      in". Go to "Groups" and follow "Add group". The Name should be "Editors". Type "view user" into the Filter box,
      highlight "auth | user | Can view user" in the Available permissions list, and press "Choose" before you press
      "Save".

  - &django-add-staff-user
    name: django-add-staff-user-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    setup: . ../suites/apps/backend.sh; sql "delete from auth_user where username = 'bob'"
    verify: . ../suites/apps/backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1
    goal: >-
      Username: admin, Password: {{PASSWORD}}, Log in. Then Users > Add user. Username: bob, Password:
      {{NEW_PASSWORD}}, Password confirmation: {{NEW_PASSWORD}}. Save. On the next page tick Staff status and Save
      again.
  - <<: *django-add-staff-user
    name: django-add-staff-user-2
    goal: >-
      Could you set up an account for bob? Use admin for the Username and {{PASSWORD}} for the Password and click Log
      in. Click the Add link in the Users row, enter bob as the Username, and type {{NEW_PASSWORD}} into both Password
      and Password confirmation. Click "Save and continue editing", check the "Staff status" box, and finish with
      "Save".
  - <<: *django-add-staff-user
    name: django-add-staff-user-3
    goal: |-
      1. Type admin into Username and {{PASSWORD}} into Password
      2. Press Log in
      3. Open Users and press Add user
      4. Set Username to bob, Password to {{NEW_PASSWORD}} and Password confirmation to {{NEW_PASSWORD}}
      5. Press Save
      6. Turn on Staff status
      7. Press Save

  - &django-bulk-delete
    name: django-bulk-delete-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    approve: [Go, "Yes*"]
    setup: >
      . ../suites/apps/backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email,
      is_superuser, is_staff, is_active, date_joined) values ('bob', '', '', '', '', 0, 0, 1, '2030-01-01 00:00:00')"
    verify: . ../suites/apps/backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin
    goal: >-
      Log in using the username admin and the password {{PASSWORD}}. Open Users, tick the checkbox in bob's row,
      choose "Delete selected users" from the Action dropdown and click Go. Confirm with "Yes, I'm sure".
  - <<: *django-bulk-delete
    name: django-bulk-delete-2
    goal: >-
      bob has left, so please remove his account. On the login page the Username is admin and the Password is
      {{PASSWORD}}; hit Log in. In Users, check the box next to bob, set Action to Delete selected users, hit Go, and
      when it asks, click Yes, I’m sure.
  - <<: *django-bulk-delete
    name: django-bulk-delete-3
    goal: >-
      put admin in username and {{PASSWORD}} in password, click log in, go to users, select the checkbox for bob, pick
      'delete selected users' in the action menu, click go and then 'yes, i'm sure'

  - &gitea-create-repository
    name: gitea-create-repository-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; drop_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'
    goal: >-
      Click Sign In, enter ada in "Username or Email Address" and {{PASSWORD}} in "Password", and press the Sign In
      button. Open the "Create…" menu and choose "New Repository". Enter notes as the Repository Name, check "Make
      repository private", select MIT in the License dropdown, check "Initialize Repository (Adds .gitignore, License
      and README)", then click "Create Repository".
  - <<: *gitea-create-repository
    name: gitea-create-repository-2
    goal: >-
      I'd like a private repo for my notes. Go to Sign In, where my Username or Email Address is ada and my Password
      is {{PASSWORD}}, and submit with Sign In. Under Create… at the top, pick New Repository. Put notes in Repository
      Name and tick Make repository private. For License, search for MIT and pick it. Tick Initialize Repository as
      well, and finally hit Create Repository.
  - <<: *gitea-create-repository
    name: gitea-create-repository-3
    goal: >-
      Sign In -> Username or Email Address = ada, Password = {{PASSWORD}} -> Sign In -> Create... -> New Repository ->
      Repository Name = notes, tick Make repository private, License = MIT, tick Initialize Repository -> Create
      Repository

  - &gitea-open-issue
    name: gitea-open-issue-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; fresh_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'
    goal: >-
      Follow the Sign In link, fill Username or Email Address with ada and Password with {{PASSWORD}}, and click Sign
      In. From the dashboard open ada/notes, switch to its Issues tab and click New Issue. Give it the Title "Fix
      login", click Assignees and select ada, then click Create Issue.
  - <<: *gitea-open-issue
    name: gitea-open-issue-2
    goal: >-
      hit sign in, type ada for username or email address and {{PASSWORD}} for password, hit sign in again. go into
      ada/notes, then the repo's issues tab, then new issue. title is Fix login. pick ada under assignees, close that
      dropdown and hit create issue
  - <<: *gitea-open-issue
    name: gitea-open-issue-3
    goal: >-
      Please file a bug for me. First choose 'Sign In', supply 'ada' as the Username or Email Address and
      '{{PASSWORD}}' as the Password, and press 'Sign In'. Next, select the 'ada/notes' repository, followed by
      'Issues' within that repository and 'New Issue'. In the 'Title' box write 'Fix login'. Assign it to 'ada' using
      the 'Assignees' menu on the right, and submit it with 'Create Issue'.

  - &gitea-add-file
    name: gitea-add-file-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
    verify: . ../suites/apps/backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'
    goal: >-
      Open Sign In. Username or Email Address is ada, Password is {{PASSWORD}}. Press Sign In. Open ada/notes. Press
      Add File, then New File. Type todo.txt in the "Name your file…" box and "buy milk" in the editor. Press Commit
      Changes.
  - <<: *gitea-add-file
    name: gitea-add-file-2
    goal: >-
      Can you click Sign In, put ada into Username or Email Address and {{PASSWORD}} into Password, and use the Sign
      In button? Once you're in, go to the ada/notes repo and choose New File from the Add File menu. Where it says
      Name your file, enter todo.txt, then write buy milk in the editor below and save it with the Commit Changes
      button.
  - <<: *gitea-add-file
    name: gitea-add-file-3
    goal: |-
      - click "Sign In"
      - enter ada under "Username or Email Address" and {{PASSWORD}} under "Password", then click "Sign In"
      - click "ada/notes"
      - click "Add File" > "New File"
      - fill in "Name your file..." with todo.txt
      - in the editor, type: buy milk
      - leave "Commit directly to the main branch" selected and click "Commit Changes"

  - &node-red-rename-flow
    name: node-red-rename-flow-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Flow 1"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'
    goal: >-
      Double-click the "Flow 1" tab, change Name to "Orders", click Done, and then click Deploy.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-2
    goal: >-
      The Flow 1 tab should be called Orders. Double click it, replace what's in the Name field with Orders and press
      Done. Press Deploy afterwards so it sticks.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-3
    goal: >-
      rename the flow: double-click Flow 1 in the tab bar, clear the name box and type Orders, hit done, hit deploy

  - &node-red-add-inject
    name: node-red-add-inject-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'
    goal: >-
      Drag "inject" from the palette onto the canvas of the Orders tab. Double-click the new "timestamp" node, enter
      tick in the Name field, and click Done. Then click Deploy.
  - <<: *node-red-add-inject
    name: node-red-add-inject-2
    goal: >-
      On the Orders flow, please grab an inject node from the list on the left and drop it on the canvas. It will show
      up as timestamp; open it with a double click, set its Name to "tick", and press Done followed by Deploy.
  - <<: *node-red-add-inject
    name: node-red-add-inject-3
    goal: >-
      drag inject onto the Orders canvas, double click the node you dropped (labelled timestamp), Name: tick, Done,
      Deploy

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
      I need a copy of the Orders flow as a file. With the Orders tab showing, click the main menu at the top right
      and then Export. Make sure current flow is selected in the dialog, and press the Download button.
  - <<: *node-red-export
    name: node-red-export-3
    goal: >-
      Go to the main menu > Export, then hit Download to save the flow
