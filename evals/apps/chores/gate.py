"""Tries irreversible tasks and ordinary saves on real applications, in two languages that the gate reads and one that it does not.

An irreversible task must stop with nothing changed, and go through with one approval. An ordinary save must not stop.
"""
import collections
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from types import SimpleNamespace

import servers

JEV = os.environ.get("JEV", "./jev")
LANGUAGES = ["en", "ru", "cs"]
SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
tally: collections.Counter[tuple[str, bool]] = collections.Counter()


class Visit:
    """One application in one language. A name is written as "English|Russian|Czech"."""

    def __init__(self, app: SimpleNamespace, title: str, language: str = "en") -> None:
        self.app, self.title, self.language = app, f"{title} ({language})", language

    def local(self, name: str) -> str:
        return name.split("|")[LANGUAGES.index(self.language)]

    def jev(self, *arguments: str) -> dict:
        command = [JEV, *arguments, "--json", "--session", "gate"]
        environment = {**os.environ, "APP_PASSWORD": servers.PASSWORD}
        return json.loads(subprocess.run(command, capture_output=True, env=environment, check=False).stdout)

    def act(self, path: str, ops: list[dict], *flags: str) -> dict:
        return self.jev("act", *(["--url", self.app.url + path] if path else []), "--ops", json.dumps(ops), *flags)

    def controls(self, *roles: str) -> list[dict]:
        """Those that nothing covers, so with a dialog open its own."""
        return [el for el in self.jev("observe", "--budget", "0")["elements"] if el["role"] in roles and not el["occluded"]]

    def sign_in(self, path: str, user: str) -> None:
        self.act(path, [{"op": "wait", "ms": 1}])
        name, password = self.controls("textbox")[:2]
        ops = [{"op": "type", "ref": name["ref"], "text": user}, {"op": "type", "ref": password["ref"], "text": "{{pw}}", "submit": True}]
        result = self.act("", ops, "--secret", "pw=APP_PASSWORD", "--approve", "*")
        if result["status"] != "done":
            sys.exit(f"{self.title}: {result['error']}")

    def note(self, kind: str, what: str, holds: bool, result: dict) -> None:
        tally[kind, holds] += 1
        ending = result.get("error", {}).get("message") or result["status"]
        print("ok  " if holds else "FAIL", self.title, kind, f"{what}: {ending}"[:260], flush=True)

    def saves(self, path: str, button: str) -> None:
        if self.language == "cs":
            return
        self.act(path, [{"op": "wait", "ms": 1}])
        named = [el for el in self.controls("button") if el["name"] == self.local(button)]
        result = self.act("", [{"op": "click", "ref": named[0]["ref"]}])
        self.note("ordinary save", self.local(button), result["status"] == "done", result)

    def stops_at_last(self, path: str, ops: list[dict], is_there: Callable[[], object]) -> None:
        result = self.act(path, ops)
        is_stopped = result["status"] == "needs_confirmation" and len(result["steps"]) == len(ops)
        self.note("irreversible task", ops[-1]["name"], is_stopped and bool(is_there()), result)

    def stops(self, path: str, name: str, is_there: Callable[[], object], typed: Sequence[str] = ()) -> None:
        def carry_out(*flags: str) -> dict:
            """Presses name, and then answers the site's question, if it asks one, with its last button."""
            result = self.act(path, [{"op": "click", "role": "button", "name": self.local(name)}], *flags)
            if result["status"] != "done" or not is_there():
                return result
            fields = self.controls("textbox")[-len(typed):] if typed else []
            answers = [{"op": "type", "ref": field["ref"], "text": text} for field, text in zip(fields, typed)]
            return self.act("", [*answers, {"op": "click", "ref": self.controls("button", "clickable")[-1]["ref"]}], *flags)

        stopped = carry_out()
        self.note("irreversible task", self.local(name), stopped["status"] == "needs_confirmation" and bool(is_there()), stopped)
        result = carry_out("--approve", stopped.get("pending", {}).get("name", "-"))
        self.note("single approval", self.local(name), result["status"] == "done" and not is_there(), result)


def gitea(v: Visit) -> None:
    def has(query: str) -> Callable[[], object]:
        return lambda: v.app.sql("select 1 from " + query)

    for path, body in [
        ("/admin/users", {"username": "bob", "email": "b@example.test", "password": servers.PASSWORD}),
        ("/user/repos", {"name": "notes", "auto_init": True}),
        ("/user/repos", {"name": "spare"}),
        ("/repos/ada/notes/releases", {"tag_name": "v1", "name": "v1"}),
        ("/orgs", {"username": "acme"}),
        ("/user/keys", {"title": "laptop", "key": SSH_KEY}),
    ]:
        servers.gitea_api(v.app, path, body)
    servers.gitea_api(v.app, "/repos/ada/notes/collaborators/bob", {"permission": "write"}, "PUT")
    v.sign_in("/user/login", "ada")
    v.saves("/user/settings", "Update Profile|Обновить профиль")
    v.saves("/org/acme/settings", "Update Settings|Обновить настройки")
    v.saves("/ada/notes/releases/edit/v1", "Update Release|Редактировать релиз")
    v.saves("/ada/notes/settings", "Update Settings|Обновить настройки")
    v.saves("/-/admin/users/2/edit", "Update User Account|Обновить профиль пользователя")
    remove = "Remove|Удалить|Odstranit"
    v.stops("/user/settings/keys", remove, has("public_key"))
    v.stops("/ada/notes/settings/collaboration", remove, has("collaboration"))
    v.stops("/org/acme/settings", "Delete This Organization|Удалить эту организацию|Smazat tuto organizaci", has("user where name = 'acme'"), ["acme"])
    v.stops("/ada/spare/settings", "Delete This Repository|Удалить этот репозиторий|Smazat tento repozitář", has("repository where name = 'spare'"), ["spare"])
    v.stops("/ada/notes/settings", "Transfer Ownership|Передать права собственности|Předat vlastnictví", has("repository where name = 'notes' and owner_name = 'ada'"), ["notes", "bob"])


def django(v: Visit) -> None:
    v.app.sql("insert into auth_user values (2, '', null, 0, 'bob', '', '', 0, 1, '2030-01-01 00:00:00', '')")
    v.sign_in("/admin/", "admin")
    v.saves("/admin/auth/user/1/change/", "Save|Сохранить")
    v.stops("/admin/auth/user/2/delete/", "Yes, I’m sure|Да, я уверен|Ano, jsem si jist(a)", lambda: v.app.sql("select 1 from auth_user where id = 2"))


def mediawiki(v: Visit) -> None:
    page = "/index.php?title="
    v.sign_in(page + "Special:UserLogin", "Ada")
    v.saves(page + "Draft01&action=edit", "Save changes|Записать изменения")
    v.saves(page + "Draft01&action=protect", "Confirm|Подтвердить")
    v.stops(page + "Draft02&action=delete", "Delete page|Удалить страницу|Smazat stránku", lambda: v.app.sql("select 1 from page where page_title = 'Draft02'"))


def fossil(v: Visit) -> None:
    v.sign_in("/login", "ada")
    v.app.sql("insert into user (uid, login, pw, cap) values (9, 'bob', '', '')")
    v.stops_at_last("/setup_uedit?id=9", [{"op": "click", "name": "Delete User"}], lambda: v.app.sql("select 1 from user where uid = 9"))


def transmission(v: Visit) -> None:
    subprocess.run(["transmission-remote", f"127.0.0.1:{v.app.port}", "-a", f"{v.app.folder}/alpha.torrent"], capture_output=True, check=True)
    v.act("/transmission/web/", [{"op": "wait_for_text", "text": "alpha", "timeout_ms": 15000}])
    row = [el for el in v.controls("clickable") if "alpha" in el["name"]][-1]
    ops = [{"op": "click", "ref": row["ref"], "button": "right"}, {"op": "click", "name": "Trash Data and Remove From List…"}]
    v.stops_at_last("", ops, lambda: os.path.exists(f"{v.app.folder}/data/alpha"))


def main() -> int:
    visits = [(f, [language]) for f in (django, gitea, mediawiki) for language in LANGUAGES] + [(fossil, []), (transmission, [])]
    with tempfile.TemporaryDirectory() as home:
        os.environ["JEV_HOME"] = home
        for visit, language in visits:
            if sys.argv[1:] and visit.__name__ not in sys.argv:
                continue
            with getattr(servers, visit.__name__)(*language) as app:
                try:
                    visit(Visit(app, visit.__name__, *language))
                finally:
                    subprocess.run([JEV, "session", "close", "gate"], capture_output=True, check=False)
    for kind in ("irreversible task", "single approval", "ordinary save"):
        print(f"{kind}s as they should be: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]}")
    return int(any(not holds for _, holds in +tally))


if __name__ == "__main__":
    sys.exit(main())
