"""The real earthengine-api client, with its own list of algorithms, talking to a made-up service in this process."""

import json

import pandas as pd
import pytest

DEPARTMENTS = ["Alta", "Costa", "Río Sur"]


def calls(expression, name):
    """The arguments of each call of an algorithm in a serialised request."""

    def resolved(node):
        if isinstance(node, list):
            return [resolved(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "valueReference" in node:
            return resolved(expression["values"][node["valueReference"]])
        return node["constantValue"] if "constantValue" in node else {k: resolved(v) for k, v in node.items()}

    def walk(node):
        if isinstance(node, dict) and node.get("functionName") == name:
            yield resolved(node.get("arguments", {}))
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            yield from walk(child)

    return list(walk(expression))


class Service:
    """Rain is the day of the month, and temperature 20 + the department's number. Alta is all highland."""

    calls = staticmethod(calls)

    def __init__(self):
        self.requests = []
        self.spans = []
        self.page_rows = 1000
        self.most_days = 366
        self.fails_from = None
        self.rain_until = "2100-01-01"

    def request(self, uri, method, body, **_):
        body = json.loads(body)
        if "value:compute" in uri:
            (names,) = calls(body["expression"], "AggregateFeatureCollection.array")
            return self.reply(
                200, {"result": ["Perú", "Viet Nam"] if names["property"] == "ADM0_NAME" else DEPARTMENTS}
            )
        assert "table:computeFeatures" in uri
        self.requests.append(body)
        (span,) = calls(body["expression"], "DateRange")
        days = pd.date_range(span["start"], span["end"], inclusive="left")
        if self.fails_from and span["start"] >= self.fails_from:
            return self.reply(403, {"error": {"message": "Quota exceeded."}})
        if len(days) > self.most_days:
            return self.reply(400, {"error": {"message": "Computation timed out."}})
        self.spans.append(span["start"])
        rain = "CHIRPS" in calls(body["expression"], "ImageCollection.load")[0]["id"]
        rows = [
            {"date": str(day.date()), "department": name} | ({"mean": day.day if rain else 20 + n} if n else {})
            for day in (days[days <= self.rain_until] if rain else days)
            for n, name in reversed(list(enumerate(DEPARTMENTS)))
        ]
        first = int(body.get("pageToken", 0))
        stop = first + min(self.page_rows, body["pageSize"])
        page = {"features": [{"type": "Feature", "geometry": None, "properties": row} for row in rows[first:stop]]}
        return self.reply(200, page | ({"nextPageToken": str(stop)} if stop < len(rows) else {}))

    def reply(self, status, content):
        import httplib2

        return httplib2.Response({"status": status}), json.dumps(content).encode()


@pytest.fixture
def service(monkeypatch):
    ee = pytest.importorskip("ee")
    from ee import apitestcase

    offline = apitestcase.ApiTestCase()
    offline.setUp()
    monkeypatch.setattr(ee.data, "computeValue", offline.old_compute_value)
    # The real one would look for credentials.
    monkeypatch.setattr(ee, "Initialize", lambda project: None)
    made_up = Service()
    with apitestcase.UsingCloudApi(mock_http=made_up):
        yield made_up
    monkeypatch.undo()
    offline.tearDown()
