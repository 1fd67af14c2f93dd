"""The OpenAPI description of the JSON routes, made from their signatures."""

import inspect
from functools import cache
from typing import Any, get_args

import msgspec

from houfeng import __version__
from houfeng.daemon.alerts.events import Event
from houfeng.daemon.web import alerts_api, findings_api, jobs_api, monitoring, orders_api, quake_api, runs_api
from houfeng.daemon.web.routes import JSON, Reply, Route, Routes
from houfeng.daemon.web.shapes import Error
from houfeng.daemon.web.stream import STREAM

routes = Routes()
_STREAM = """Server-sent events. `status` carries a JobView: of each job at first, then of each that changed, once a
second. `deleted` carries {"job": name}. `findings`, `briefing`, `job.finished`, `job.failed`, `job.warning` and
`quake` carry an Event, as webhooks get it."""


def described() -> list[Route]:
    modules = (jobs_api, runs_api, orders_api, findings_api, quake_api, alerts_api, monitoring)
    return [*(route for module in modules for route in module.routes), *routes]


@routes.get("/api/openapi.json")
@cache
def description() -> dict[str, Any]:
    """This description."""
    types: list[tuple[dict[str, Any], Any]] = []

    def schema(kind: Any) -> dict[str, Any]:
        """A blank, filled in below, when all types are known and can share their definitions."""
        types.append(({}, kind))
        return types[-1][0]

    def content(kind: Any) -> dict[str, Any]:
        return {"content": {JSON: {"schema": schema(kind)}}}

    refusal = {"4XX": {"description": "Why not.", **content(Error)}}

    def operation(route: Route) -> dict[str, Any]:
        summary, _, more = " ".join((inspect.getdoc(route.handler) or "").split()).partition(". ")
        parameters = [{"name": name, "in": "path", "required": True, "schema": schema(str)} for name in route.in_path]
        for one in route.in_query():
            parameters.append(
                {"name": one.encode_name, "in": "query", "required": one.required, "schema": schema(one.type)}
            )
        result = route.signature.return_annotation
        success: dict[str, Any]
        if result is None:
            success = {"204": {"description": "Done."}}
        elif result is Reply:
            success = {"200": {"description": "The file.", "content": {route.produces: {}}}}
        else:
            success = {
                "200": {"description": "Done.", **content(get_args(result)[0] if Reply in get_args(result) else result)}
            }
        body = route.signature.parameters.get("body")
        return {
            "operationId": route.handler.__name__,
            "summary": summary.removesuffix("."),
            "description": more,
            "parameters": parameters,
            **({"requestBody": {"required": True, **content(body.annotation)}} if body else {}),
            "responses": {**success, **refusal},
        }

    paths: dict[str, dict[str, Any]] = {}
    for route in described():
        paths.setdefault(route.path, {})[route.method.lower()] = operation(route)
    paths[STREAM] = {
        "get": {
            "operationId": "events",
            "summary": "What happens, as it happens",
            "description": " ".join(_STREAM.split()),
            "parameters": [{"name": "job", "in": "query", "required": False, "schema": schema(str)}],
            "responses": {"200": {"description": "The stream.", "content": {"text/event-stream": {}}}, **refusal},
        }
    }
    hook = {"post": {"requestBody": content(Event), "responses": {"2XX": {"description": "Received."}}}}
    schemas, components = msgspec.json.schema_components(
        [kind for _, kind in types], ref_template="#/components/schemas/{name}"
    )
    for (blank, _), filled in zip(types, schemas, strict=True):
        blank.update(filled)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Houfeng", "version": __version__},
        "security": [{"digest": []}, {"basic": []}, {"bearer": []}],
        "paths": paths,
        "webhooks": {"event": hook},
        "components": {
            "schemas": components,
            "securitySchemes": {name: {"type": "http", "scheme": name} for name in ("digest", "basic", "bearer")},
        },
    }
