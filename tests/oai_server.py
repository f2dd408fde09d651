"""An OAI-PMH repository on 127.0.0.1, which can misbehave as real ones do."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

DC = "http://www.openarchives.org/OAI/2.0/oai_dc/"
LOM = "http://ltsc.ieee.org/xsd/LOM"


class Repository:
    def __init__(self):
        self.records, self.requests, self.logins, self.lists = {}, [], [], []
        self.now, self.granularity, self.deletions = "2020-06-01T12:00:00Z", "YYYY-MM-DDThh:mm:ssZ", "persistent"
        self.formats, self.page_size, self.longest_list = {"oai_dc": DC}, 2, None
        self.mishaps = {}
        """By the number of a ListRecords request: a status, headers and a body, or a function of the right body."""
        repository = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                repository.logins.append(self.headers.get("Authorization"))
                status, headers, body = repository.answer(dict(parse_qsl(urlsplit(self.path).query)))
                self.send_response_only(status)
                for name, value in {"Content-Type": "text/xml", "Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/oai"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def put(self, name, title, stamp="2020-01-01T00:00:00Z", sets=(), subject=None):
        """A title of None deletes the record."""
        self.records[name] = (title, stamp, sets, subject)

    def error(self, code):
        return 200, {}, self._response(f'<error code="{code}">No.</error>')

    def answer(self, asked):
        if asked["verb"] == "Identify":
            body = "<earliestDatestamp>2020-01-01</earliestDatestamp>"
            body += f"<deletedRecord>{self.deletions}</deletedRecord><granularity>{self.granularity}</granularity>"
        elif asked["verb"] == "ListMetadataFormats":
            body = "".join(
                f"<metadataFormat><metadataPrefix>{prefix}</metadataPrefix>"
                f"<metadataNamespace>{namespace}</metadataNamespace></metadataFormat>"
                for prefix, namespace in self.formats.items()
            )
        elif asked["verb"] == "ListSets":
            specs = sorted({spec for record in self.records.values() for spec in record[2]})
            body = "".join(f"<set><setSpec>{spec}</setSpec></set>" for spec in specs)
        else:
            self.requests.append(asked)
            mishap = self.mishaps.get(len(self.requests), lambda body: body)
            return (200, {}, mishap(self._list(asked)[2])) if callable(mishap) else mishap
        return 200, {}, self._response(f"<{asked['verb']}>{body}</{asked['verb']}>")

    def _list(self, asked):
        if token := asked.get("resumptionToken"):
            number, start = map(int, token.split("/"))
            if self.lists[number] is None or start >= (self.longest_list or start + 1):
                return self.error("badResumptionToken")
        else:
            if any(len(asked[key]) != len(self.granularity) for key in ("from", "until") if key in asked):
                return self.error("badArgument")
            number, start = len(self.lists), 0
            self.lists.append([self._record(name, asked) for name in self.records if self._is_asked(name, asked)])
        records, end = self.lists[number], start + self.page_size
        if not records:
            return self.error("noRecordsMatch")
        token = f"{number}/{end}" if end < len(records) else "\n  "
        ending = f'<resumptionToken completeListSize="{len(records)}">{token}</resumptionToken>'
        return 200, {}, self._response(f"<ListRecords>{''.join(records[start:end])}{ending}</ListRecords>")

    def _is_asked(self, name, asked):
        _, stamp, sets, _ = self.records[name]
        is_in_time = asked.get("from", "") <= stamp[: len(self.granularity)] <= asked.get("until", "9")
        return is_in_time and ("set" not in asked or asked["set"] in sets)

    def _record(self, name, asked):
        title, stamp, _, subject = self.records[name]
        header = f"<identifier>{name}</identifier><datestamp>{stamp[: len(self.granularity)]}</datestamp></header>"
        if title is None:
            return f'<record><header status="deleted">{header}</record>'
        fields = f"<dc:title>{title}</dc:title><dc:language>en</dc:language>"
        fields += f"<dc:subject>{subject}</dc:subject>" if subject else ""
        metadata = {
            DC: f'<d:dc xmlns:d="{DC}" xmlns:dc="http://purl.org/dc/elements/1.1/">{fields}</d:dc>',
            LOM: f'<lom xmlns="{LOM}"><general><title><string>{title} (LOM)</string></title></general></lom>',
        }.get(self.formats[asked["metadataPrefix"]], '<other xmlns="urn:other"/>')
        return f"<record><header>{header}<metadata>{metadata}</metadata></record>"

    def _response(self, body):
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.now}</responseDate>{body}</OAI-PMH>"
        ).encode()
