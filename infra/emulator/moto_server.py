"""Serves moto on a free loopback port, which it prints, until standard input closes."""

import base64
import copy
import importlib.util
import json
import logging
import os
import sys
import threading
from unittest.mock import MagicMock

# moto's CloudFormation imports this for API Gateway, which no test emulates.
if importlib.util.find_spec("openapi_spec_validator") is None:
    for module in ("", ".validation", ".validation.exceptions"):
        sys.modules["openapi_spec_validator" + module] = MagicMock()

import moto.cloudformation.parsing  # noqa: E402, F401  Slow, so not left for the first request.
from moto.dynamodb.models.table import StreamRecord  # noqa: E402
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app  # noqa: E402
from moto.sqs.models import SQSBackend  # noqa: E402
from werkzeug.serving import make_server  # noqa: E402


def with_raw_binary(stream_record):
    """moto would encode a binary attribute twice: for the item, and again for the response."""
    record = copy.deepcopy(stream_record.record)
    for value in record["dynamodb"].get("NewImage", {}).values():
        if "B" in value:
            value["B"] = base64.b64decode(value["B"])
    return record


def receive_in_order(backend, queue_name, *arguments, receive=SQSBackend.receive_message, **options):
    """When several messages of a FIFO group reappear together, moto would hand out only the last of them."""
    in_flight = backend.get_queue(queue_name).pending_messages
    in_flight -= {message for message in in_flight if message.visible}
    return receive(backend, queue_name, *arguments, **options)


def with_lambda_quota(application):
    """moto lacks Lambda's GetAccountSettings. This answers with AWS's usual quota."""

    def answer(environ, start_response):
        if not environ["PATH_INFO"].startswith("/2016-08-19/account-settings"):
            return application(environ, start_response)
        start_response("200 OK", [("Content-Type", "application/json")])
        return [json.dumps({"AccountLimit": {"UnreservedConcurrentExecutions": 1000}}).encode()]

    return answer


StreamRecord.to_json = with_raw_binary
SQSBackend.receive_message = receive_in_order
logging.getLogger("werkzeug").setLevel(logging.ERROR)

# One request at a time: with threads, moto loses conditional writes.
server = make_server("127.0.0.1", 0, with_lambda_quota(DomainDispatcherApplication(create_backend_app)), threaded=False)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
os._exit(0)
