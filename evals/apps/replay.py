#!/usr/bin/env python3
"""Records macros on real lists, replays them for other rows on changed data, and judges by the application's own state.

    evals/apps/replay.py ./jev --modules NODE_MODULES --django PYTHON [--django PYTHON ...]

NODE_MODULES holds ag-grid-community, tabulator-tables, datatables.net and jquery. Each PYTHON has one version of Django.
"""
import argparse
import collections
import contextlib
import http.server
import json
import os
import pathlib
import random
import sqlite3
import subprocess
import tempfile
import threading
import time
import urllib.request

PEOPLE = ["Ann", "Joanna", "Anna", "ann", "Bo", "Bob", "Cy", "Dee"]
PASSWORD = "replay-pass-1"
GRIDS = {
    "AG Grid": """<script src=/ag-grid-community/dist/ag-grid-community.min.js></script>
        <div id=g class=ag-theme-quartz style="height: 500px"></div><script>agGrid.createGrid(g, {rowData: rows, columnDefs: [
        {field: "name", pinned: "left"}, {field: "manager"}, {headerName: "Action", cellRenderer: p => button(p.data)}]})</script>""",
    "Tabulator": """<link rel=stylesheet href=/tabulator-tables/dist/css/tabulator.min.css>
        <script src=/tabulator-tables/dist/js/tabulator.min.js></script><div id=g></div><script>new Tabulator(g, {data: rows, columns: [
        {title: "Name", field: "name", frozen: true}, {title: "Manager", field: "manager"},
        {title: "Action", formatter: cell => button(cell.getData())}]})</script>""",
    "DataTables": """<script src=/jquery/dist/jquery.min.js></script><script src=/datatables.net/js/dataTables.min.js></script>
        <table id=g></table><script>new DataTable("#g", {data: rows, order: [], columns: [{title: "Name", data: "name"},
        {title: "Manager", data: "manager"}, {title: "Action", data: null, render: (_, __, row) => button(row)}]})</script>""",
}
GRID_PAGE = """<!doctype html><title>Crew</title><h1>Crew</h1><script>const rows = %s
    const button = row => `<button onclick="fetch('/remind', {method: 'POST', body: '${row.name}'})">Remind</button>`</script>"""

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("jev")
parser.add_argument("--modules")
parser.add_argument("--django", action="append", default=[])
parser.add_argument("--port", type=int, default=18150, help="the first of those that it listens on")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()
draw = random.Random(args.seed)
counts = collections.defaultdict(collections.Counter)


def jev(*words):
    command = [args.jev, *words, "--session", "replay", "--json", "--approve", "*"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return json.loads(done.stdout or "{}") | {"said": done.stderr}


def record(name, url, ops):
    result = jev("act", "--url", url, "--ops", json.dumps(ops), "--param", "who=Joanna", "--save", name)
    if not result.get("saved"):
        raise SystemExit(f"{name} was not recorded: {result}")


def trials(rounds):
    """Yields whom to act on and who is listed. In every third round the first is missing from the second."""
    for n in range(rounds):
        who, *others = draw.sample(PEOPLE, draw.randint(4, len(PEOPLE)))
        listed = others if n % 3 == 2 else [who, *others]
        yield who, draw.sample(listed, len(listed))


def judge(app, macro, url, who, listed, effects):
    result = jev("macro", "run", macro, "--url", url, "--param", f"who={who}")
    acted_on, done = effects(), result.get("status") == "done"
    if acted_on not in ([], [who]) or done and not acted_on:
        verdict = "wrong"
    elif who not in listed:
        verdict = "rightly stopped"
    else:
        verdict = "replayed" if done else "needlessly stopped"
    counts[app][verdict] += 1
    if verdict in ("wrong", "needlessly stopped"):
        print(f"{verdict}: {macro} on {app} for {who} among {listed}: {acted_on} {result.get('error')}", flush=True)


def try_grids():
    state = {"page": "", "reminded": []}

    class Site(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *given):
            super().__init__(*given, directory=args.modules)

        def do_GET(self):
            if self.path != "/":
                return super().do_GET()
            self.send_response(200)
            self.end_headers()
            return self.wfile.write(state["page"].encode())

        def do_POST(self):
            state["reminded"].append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    def show(grid, listed, manager):
        rows = [{"name": name, "manager": draw.choice([manager, *PEOPLE])} for name in listed]
        state.update(page=GRID_PAGE % json.dumps(rows) + GRIDS[grid], reminded=[])

    with http.server.ThreadingHTTPServer(("127.0.0.1", args.port), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{args.port}/"
        for grid in GRIDS:
            show(grid, PEOPLE, "Joanna")
            record("remind", url, [{"op": "click", "name": "Remind", "within": "{{who}}"}])
            for who, listed in trials(6):
                show(grid, listed, who)
                judge(grid, "remind", url, who, listed, lambda: state["reminded"])
        server.shutdown()


class Django:
    def __init__(self, python, folder, port, stack):
        def run(*words):
            return subprocess.run([python, *words], cwd=folder, check=True, capture_output=True, text=True).stdout

        folder.mkdir()
        self.name = "Django " + run("-m", "django", "--version").strip()
        self.users, self.database = f"http://127.0.0.1:{port}/admin/auth/user/", folder / "db.sqlite3"
        run("-m", "django", "startproject", "demo", ".")
        with open(folder / "demo/settings.py", "a", encoding="utf-8") as settings:
            settings.write(f"\nSESSION_COOKIE_NAME = 's{port}'\nCSRF_COOKIE_NAME = 'c{port}'\n")
        run("manage.py", "migrate")
        run("manage.py", "createsuperuser", "--noinput", "--username", "root", "--email", "root@example.test")
        command = [python, "manage.py", "runserver", "--noreload", f"127.0.0.1:{port}"]
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.callback(server.terminate)
        for _ in range(120):
            with contextlib.suppress(OSError), urllib.request.urlopen(self.users):
                break
            time.sleep(0.5)
        sign_in = [{"op": "type", "name": "Username", "text": "root"},
                   {"op": "type", "name": "Password", "text": "{{pw}}", "submit": True}]
        jev("act", "--url", self.users, "--ops", json.dumps(sign_in), "--secret", "pw=DJANGO_SUPERUSER_PASSWORD")

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.database)) as db, db:
            return [row[0] for row in db.execute(statement, values)]

    def show(self, listed, mentioned):
        """Returns the list's address, with some sorting."""
        self.sql("delete from auth_user where username != 'root'")
        for name in listed:
            self.sql("""insert into auth_user (password, is_superuser, username, first_name, last_name, email, is_staff,
                is_active, date_joined) values ('!', 0, ?, ?, 'Roe', '', 0, 1, '2026-01-02 03:04:05')""",
                     name, draw.choice([mentioned, *PEOPLE]))
        return self.users + draw.choice(["", "?o=-1", "?o=3"])

    def affected(self, listed):
        active = self.sql("select username from auth_user where is_active")
        return [name for name in listed if name not in active]


DJANGO_CHORES = {
    "deactivate": [
        {"op": "type", "role": "textbox", "name": "Search", "text": "{{who}}", "submit": True},
        {"op": "click", "role": "link", "name": "{{who}}"},
        {"op": "toggle", "name": "Active", "state": False},
        {"op": "click", "role": "button", "name": "Save"},
    ],
    "delete": [
        {"op": "toggle", "role": "checkbox", "within": "{{who}}", "state": True},
        {"op": "select", "name": "Action", "value": "Delete selected users"},
        {"op": "click", "name": "Go"},
        {"op": "click", "name": "Yes, I’m sure"},
    ],
}


def try_django(home, stack):
    sites = [Django(python, home / f"django{n}", args.port + 1 + n, stack) for n, python in enumerate(args.django)]
    for source in {sites[0].name: sites[0], sites[-1].name: sites[-1]}.values():
        for chore, ops in DJANGO_CHORES.items():
            macro = f"{chore} from {source.name}"
            source.show(PEOPLE, "Cy")
            record(macro, source.users, ops)
            for site in sites:
                for who, listed in trials(3):
                    url = site.show(listed, who)
                    judge(site.name, macro, url, who, listed, lambda site=site, listed=listed: site.affected(listed))


with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as cleanup:
    os.environ.update(JEV_HOME=scratch + "/home", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    cleanup.callback(subprocess.run, [args.jev, "session", "close", "replay"], capture_output=True)
    if args.modules:
        try_grids()
    if args.django:
        try_django(pathlib.Path(scratch), cleanup)
for application, verdicts in counts.items():
    print(application, dict(verdicts))
total = sum(counts.values(), collections.Counter())
raise SystemExit(total["wrong"] > 0 or 10 * total["needlessly stopped"] > total["replayed"] + total["needlessly stopped"])
