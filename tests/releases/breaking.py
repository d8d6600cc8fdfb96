"""What in a new OpenAPI schema would break a program written against an old one."""

from tests.avinas_club.api.openapi import fields, inputs, operations

LOWER_BOUNDS, UPPER_BOUNDS = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


def breaking_changes(old, new):
    # Generated clients are named after components and operations.
    for name in old["components"]["schemas"].keys() - new["components"]["schemas"].keys():
        yield f"the component {name} is gone"
    current = operations(new)
    for name, was in operations(old).items():
        if name not in current:
            yield f"{' '.join(name)}: removed"
            continue
        if was["operationId"] != current[name]["operationId"]:
            yield f"{was['operationId']} is renamed"
        faults = [*_in_requests(old, was, new, current[name]), *_in_answers(old, was, new, current[name])]
        yield from (f"{' '.join(name)}: {fault}" for fault in faults)


def _by_path(found):
    return {path: (field, required) for path, field, required in found}


def _kind(field):
    return field.get("type"), field.get("format")


def _in_requests(old, was, new, now):
    before, after = _by_path(inputs(old, was)), _by_path(inputs(new, now))
    for path, (_, required) in after.items():
        parent = path.rpartition(".")[0]
        if required and not before.get(path, (None, False))[1] and (not parent or parent in before):
            yield f"{path} is now required"
    for path, (field, _) in before.items():
        if path not in after:
            yield f"{path} is no longer taken"
        elif _narrower(field, after[path][0]):
            yield f"{path} takes less than it did"


def _narrower(was, now):
    if "anyOf" in now and "anyOf" not in was:
        return all(_narrower(was, branch) for branch in now["anyOf"])
    far = float("inf")
    return (
        _kind(was) != _kind(now)
        or (was.get("nullable") and not now.get("nullable"))
        or ("enum" in now and not set(was.get("enum", [far])) <= set(now["enum"]))
        or any(now.get(bound, -far) > was.get(bound, -far) for bound in LOWER_BOUNDS)
        or any(now.get(bound, far) < was.get(bound, far) for bound in UPPER_BOUNDS)
        or now.get("pattern") not in (None, was.get("pattern"))
        or ("default" in was and now.get("default") != was["default"])
    )


def _in_answers(old, was, new, now):
    for status, answer in was["responses"].items():
        if status not in now["responses"]:
            yield f"{status} is no longer answered"
            continue
        for media, content in answer.get("content", {}).items():
            current = now["responses"][status].get("content", {}).get(media)
            if current is None:
                yield f"{status} is no longer {media}"
                continue
            after = _by_path(fields(new, current["schema"]))
            for path, field, required in fields(old, content["schema"]):
                if path not in after or (required and not after[path][1]):
                    yield f"{status} may lack {path}"
                elif _kind(field) != _kind(after[path][0]) or _newly_null(field, after[path][0]):
                    yield f"{status} has another type for {path}"


def _newly_null(was, now):
    return now.get("nullable") and not was.get("nullable")
