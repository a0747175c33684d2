"""Starts each application afresh on a free loopback port, and reads its state from outside the browser."""
import base64
import contextlib
import json
import os
import pathlib
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
import types
import urllib.request
from collections.abc import Iterator

PASSWORD = "test-pass-1"
HERE = pathlib.Path(__file__).parent
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(setup: str, command: str, database: str = "") -> Iterator[types.SimpleNamespace]:
    """Runs two shell scripts in a new folder. Each may use $PORT."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        options = {"cwd": folder, "env": {**os.environ, "PORT": str(port), "PASSWORD": PASSWORD}}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["bash", "-ec", setup], check=True, stdout=subprocess.DEVNULL, **options)
        server = subprocess.Popen(["bash", "-c", "exec " + command], **options, **quiet)

        def sql(query: str) -> list[tuple]:
            with contextlib.closing(sqlite3.connect(f"{folder}/{database}")) as db, db:
                return db.execute(query).fetchall()

        try:
            for _ in range(600):
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield types.SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, folder=folder, sql=sql)
        finally:
            server.terminate()
            server.wait()


def django(language: str) -> contextlib.AbstractContextManager:
    return serving(f"""
        /usr/bin/python3 -m django startproject demo .
        echo 'LANGUAGE_CODE = "{language}"' >> demo/settings.py
        /usr/bin/python3 manage.py migrate
        DJANGO_SUPERUSER_PASSWORD=$PASSWORD /usr/bin/python3 manage.py createsuperuser --noinput --username admin --email a@example.test
        """, "/usr/bin/python3 manage.py runserver --noreload 127.0.0.1:$PORT", "db.sqlite3")


def gitea(language: str) -> contextlib.AbstractContextManager:
    run = './gitea -w "$PWD" -c "$PWD/app.ini"'
    own = ""
    if os.geteuid() == 0:
        own, run = "chown -R nobody .", f'setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME="$PWD" USER=nobody {run}'
    code = {"en": "en-US", "de": "de-DE", "ru": "ru-RU", "cs": "cs-CZ"}[language]
    return serving(f"""
        sed "s/18102/$PORT/" '{HERE.parent}/gitea.ini' > app.ini
        printf '[i18n]\\nLANGS = {code}\\nNAMES = {code}\\n' >> app.ini
        cp -L '{shutil.which("gitea")}' gitea
        {own}
        {run} migrate
        {run} admin user create --admin --username ada --password $PASSWORD --email a@example.test --must-change-password=false
        """, f"{run} web", "data/gitea.db")


def gitea_api(app: types.SimpleNamespace, path: str, body: dict | None = None, method: str | None = None) -> dict:
    headers = {"Authorization": "Basic " + base64.b64encode(f"ada:{PASSWORD}".encode()).decode(), "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(f"{app.url}/api/v1{path}", data, headers, method=method)
    return json.loads(direct.open(request).read() or "{}")


def mediawiki(language: str) -> contextlib.AbstractContextManager:
    return serving(f"""
        export MW_CONFIG_FILE=$PWD/LocalSettings.php
        php /usr/share/mediawiki/maintenance/install.php --dbtype sqlite --dbpath $PWD --confpath $PWD --lang {language} \\
            --server http://127.0.0.1:$PORT --scriptpath "" --pass $PASSWORD Notes Ada
        echo '$wgEnableEmail=$wgPingback=$wgUseInstantCommons=$wgCacheDirectory=$wgDBerrorLog=false; $wgDebugLogGroups=[];' >> LocalSettings.php
        echo draft | tee Draft01 > Draft02
        php /usr/share/mediawiki/maintenance/importTextFiles.php Draft0*
        """, 'env MW_CONFIG_FILE="$PWD/LocalSettings.php" php -S 127.0.0.1:$PORT -t /usr/share/mediawiki', "my_wiki.sqlite")


def fossil() -> contextlib.AbstractContextManager:
    return serving("""
        export FOSSIL_HOME=$PWD USER=ada
        fossil init r.fossil
        fossil user password ada $PASSWORD -R r.fossil
        """, 'env FOSSIL_HOME="$PWD" USER=ada fossil server --localhost --nojail -P $PORT r.fossil', "r.fossil")


def transmission() -> contextlib.AbstractContextManager:
    return serving(
        "mkdir data; echo a > data/alpha; transmission-create -o alpha.torrent data/alpha; echo text > bad.torrent",
        f'env all_proxy=http://127.0.0.1:{free_port()} transmission-daemon -f -g . -w "$PWD/data" -r 127.0.0.1 -p $PORT'
        f" -i 127.0.0.1 -I ::1 -P {free_port()} --no-dht --no-lpd --no-utp --no-portmap --no-blocklist --paused")
