# A table is [nodes, lambdas, other tables], and a visit is [path, value, node, table, mode].
# The mode is handed down: the value is "secret", or only "decoded" by the server.
# This adds the visits of all that is inside. It goes level by level, since deep calls make each name slow to find.
_visits = lambda _level {
    _level + _visits([_next for _p in _level if not _p[2].only or _typeof(_p[1]) == _p[2].only for _next in [
        if _p[2].fields:
            *[[_p[0] + "." + _k, _p[1][_k], _p[3][0][_p[2].fields[_k]], _p[3], _p[4] or _p[2].mode] for _k in _p[1] if _k in _p[2].fields]
        if _p[2].items:
            *[["{}[{}]".format(_p[0], _i), _x, _p[3][0][_p[2].items], _p[3], _p[4] or _p[2].mode] for _i, _x in _p[1]]
        if _p[2].keys or _p[2].values:
            *[[_p[0] + "." + _k, _x[0], _p[3][0][_x[1]], _p[3], _p[4] or _p[2].mode] for _k in _p[1] if _p[1][_k] != None and _k[0:1:] != "_" for _x in [[_k, _p[2].keys], [_p[1][_k], _k not in (_p[2].fields or []) and _p[2].values]] if _x[1]]
        if _p[2].also:
            *[[_p[0], _p[1], _t[0][_k], _t, _p[4] or _p[2].mode] for _t in [_p[3][2][_p[2].table]() if _p[2].table else _p[3]] for _k in _p[2].also]
    ] if _next[1] not in [None, _next[2].passes]]) if _level else []
}

# Each visit on which a condition of its "tests" or its "rules" fails, with what the node says of that condition.
_failures = lambda _all, _stage {
    [[_p, _about if _typeof(_about) == "dict" else {says = _about}] for _p in _all if _p[2][_stage] and not _all_true(_p[3][1][_p[2][_stage][0]](_p[1], _p[2].with)) for _i, _holds in _p[3][1][_p[2][_stage][0]](_p[1], _p[2].with) if not _holds for _about in [_p[2][_stage][_i + 1]]]
}

# The detail is a message that a rule computed, or the index of the faulty item.
_worded = lambda _p, _about {
    _detail = _p[3][1][_about.detail](_p[1], _p[2].with)[0] if _about.detail else ""
    _is_item = _typeof(_detail) == "int"
    _is_secret = "secret" in [_p[4], _p[2].mode]
    _path = _p[0] + ("[{}]".format(_detail) if _is_item else _about.blames or "")
    _got = _json.encode([] if _is_secret or _about.blames else (_p[1][_detail] if _is_item else _p[1]))
    (_path.lstrip(".") + ": " if _path else "") + (_about.says if _is_item or _is_secret else _detail or _about.says) + ("" if _got[0] in "[{n" else ", got " + _got[:80:] + ("…" if _got[80::] else ""))
}

# CEL rules take types and formats for granted, so they wait until those are sound.
_lines = lambda _all {
    [_worded(_f[0], _f[1]) for _first in [_failures(_all, "tests")] for _f in _first + ([] if any _g in _first {_g[1].structural} else _failures(_all, "rules")) if _f[1].decoded or "decoded" not in [_f[0][4], _f[0][2].mode]]
}

# A list that is empty, or holds one message with a line for each fault.
# The server validates the name that it makes from generateName.
_report = lambda _schema, _object, _meta, _t {
    _found = _lines(_visits([["", _object | {metadata.name = _name_of(_meta)} if _meta?.generateName else _object, _t[0][_schema], _t, None]]))
    ["\n".join(_sorted({"{} {}".format(_schema.split()[0], _meta?.name or _meta?.generateName or "").strip() + ": " + _x: 0 for _x in _found}))] if _found else []
}

# The walk sees plain data, as the server will. JSON has no Undefined, so each attribute travels in a list of its own.
_faults = lambda _schema, _attributes, _t {
    [_x for _v in [{_t[0][_schema].attributes[_i]: _one[0] for _i, _one in _json.decode(_json.encode([[_a] for _a in _attributes])) if _one}] for _x in _report(_schema, _v, _v.metadata if _t[0][_schema].kind else None, _t)]
}

# A StatefulSet's spec as the server validates it: without the hostname, subdomain and volumes that its controller replaces.
# A valid volume takes the place of each, so that the others keep their indices.
_without_replaced = lambda _spec: any -> any {
    _plain = _json.decode(_json.encode([_spec]))?[0]
    _claims = [_c?.metadata?.name for _c in _plain?.volumeClaimTemplates or []]
    _volumes = [{name = "claimed-volume-{}".format(_i)} if _v?.name in _claims else _v for _i, _v in _plain?.template?.spec?.volumes or []]
    _plain | {template.spec.hostname = Undefined, template.spec.subdomain = Undefined, template.spec.volumes = _volumes} if _plain?.template?.spec else _spec
}
