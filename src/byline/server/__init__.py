"""The HTTP API, and the page that uses it."""

from importlib.util import find_spec

from byline.errors import missing_extra

if not all(map(find_spec, ("fastapi", "prometheus_client", "uvicorn"))):
    raise missing_extra("serve")
