_kind = lambda _v: any -> any {
    "null" if _v == None else ({bool = "boolean", str = "string", list = "array", int = "number", float = "number"}[_typeof(_v)] or "object")
}

# The keys of an object, or the indices of a list.
_places = lambda _v: any -> any {
    _range(_len(_v)) if _typeof(_v) == "list" else [_k for _k, _x in _v if _x != Undefined and (_typeof(_v) == "dict" or not _k.startswith("_"))]
}

# The value as plain data, with its nulls.
_data = lambda _v: any -> any {
    _data_inside(_v) if _kind(_v) in ["array", "object"] else _v
}

_data_inside = lambda _v: any -> any {
    [_data(_x) for _x in _v] if _typeof(_v) == "list" else {_k: _data(_v[_k]) for _k in _places(_v)}
}

_over = lambda _under: any, _v: any -> any {
    _over_object(_under, _v, _places(_v)) if _kind(_under) == "object" and _kind(_v) == "object" else _v
}

_over_object = lambda _under: any, _v: any, _given: any -> any {
    {_k: _over_field(_under, _v, _k, _given) for _k in _given + [_other for _other in _under if _other not in _given]}
}

_over_field = lambda _under: any, _v: any, _k: any, _given: any -> any {
    _under[_k] if _k not in _given else (_v[_k] if _k not in _under else (Undefined if _v[_k] == None else _over(_under[_k], _v[_k])))
}

# The last has the definitions that this same value is being judged by, which have no more to say.
_meets = lambda _v: any, _steps: any, _seen: any -> bool {
    all _s in _steps {(_s.on and _s.on != _kind(_v)) or _step_tests[_s.test](_v, _s, _seen)}
}

# What a step hands on: a place or None, a value, its steps, and what it has seen.
_field_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[_k, _v[_k], _steps, []] for _k in _places(_v) if not (_v[_k] == None and _s.unset and _k in _s.unset) for _steps in _of_field(_s, ([_s.fields[_k]] if _k in _s.fields else []) + [_p[1] for _p in _s.patterns if _regex.match(_k, _p[0])])]
}

_of_field = lambda _s: any, _own: any -> any {
    _own or ([_s.rest] if "rest" in _s else [])
}

_item_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[_i, _x, _s.first[_i] if _i < _len(_s.first) else _s.rest, []] for _i, _x in _v if _i < _len(_s.first) or "rest" in _s]
}

_name_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[_k, _k, _s.rest, []] for _k in _places(_v)]
}

_other_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[_k, _v[_k], _s.rest, []] for _done in [_evaluated(_v, _s.whole, _seen)] for _k in _places(_v) if _k not in _done]
}

_all_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[None, _v, _steps, _seen] for _steps in _s.parts]
}

_if_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[None, _v, _s.parts[1 if _meets(_v, _s.parts[0], _seen) else 2], _seen]]
}

_ref_parts = lambda _v: any, _s: any, _seen: any -> any {
    [] if _s.id in _seen else [[None, _v, _schemas[_s.id], _seen + [_s.id]]]
}

_merged_parts = lambda _v: any, _s: any, _seen: any -> any {
    [[None, _over(_s.under, _v), _s.whole, _seen]]
}

_parts_meet = lambda _v: any, _s: any, _seen: any -> bool {
    _each_meets(_parts_by_test[_s.test](_v, _s, _seen))
}

_each_meets = lambda _all: any -> bool {
    all _p in _all {_meets(_p[1], _p[2], _p[3])}
}

# The places that some steps speak of, through the alternatives that the value fits.
_evaluated = lambda _v: any, _steps: any, _seen: any -> any {
    [_k for _s in _steps if not _s.on or _s.on == _kind(_v) for _k in _evaluated_by(_v, _s, _seen)]
}

_evaluated_by = lambda _v: any, _s: any, _seen: any -> any {
    _places(_v) if _s.test == "unevaluated" else ([_i for _i, _x in _v if _meets(_x, _s.item, [])] if _s.evaluates else [_k for _p in _holding(_v, _s, _seen) for _k in (_evaluated(_v, _p[2], _p[3]) if _p[0] == None else [_p[0]])])
}

_holding = lambda _v: any, _s: any, _seen: any -> any {
    (_parts_by_test[_s.test](_v, _s, _seen) if _s.test in _parts_by_test and _s.test != "names" else []) + [[None, _v, _steps, _seen] for _steps in (_s.parts if _s.test in ["any", "one"] else (_s.parts[:1:] if _s.test == "if" else [])) if _meets(_v, _steps, _seen)]
}

_test_type = lambda _v: any, _s: any, _seen: any -> bool {
    _kind(_v) in _s.names or ("integer" in _s.names and _kind(_v) == "number" and _v % 1 == 0)
}

_test_enum = lambda _v: any, _s: any, _seen: any -> bool {
    _data(_v) in _s.values
}

_test_range = lambda _v: any, _s: any, _seen: any -> bool {
    not _s.strict if _v == _s.limit else (_v > _s.limit) == (_s.sign > 0)
}

# A float too large to have a fraction counts, unless it overflowed.
_test_multiple = lambda _v: any, _s: any, _seen: any -> bool {
    _is_multiple(_v, _s.factor) or (_typeof(_s.factor) == "float" and 9007199254740992 <= _abs(_v / _s.factor) < _float("1.7e308"))
}

_test_size = lambda _v: any, _s: any, _seen: any -> bool {
    _test_range(_len(_v.chars() if _typeof(_v) == "str" else _places(_v)), _s, _seen)
}

_test_pattern = lambda _v: any, _s: any, _seen: any -> bool {
    _regex.match(_v, _s.pattern)
}

_test_format = lambda _v: any, _s: any, _seen: any -> bool {
    _formats[_s.name](_v)
}

_test_unique = lambda _v: any, _s: any, _seen: any -> bool {
    _is_unique(_data(_v))
}

_test_has = lambda _v: any, _s: any, _seen: any -> bool {
    _s.name in _places(_v)
}

_test_any = lambda _v: any, _s: any, _seen: any -> bool {
    any _steps in _s.parts {_meets(_v, _steps, _seen)}
}

_test_one = lambda _v: any, _s: any, _seen: any -> bool {
    _len([1 for _steps in _s.parts if _meets(_v, _steps, _seen)]) == 1
}

_test_not = lambda _v: any, _s: any, _seen: any -> bool {
    not _meets(_v, _s.parts[0], _seen)
}

_test_contains = lambda _v: any, _s: any, _seen: any -> bool {
    _s.least <= _len([1 for _x in _v if _meets(_x, _s.item, [])]) <= (_len(_v) if _s.most == None else _s.most)
}

_parts_by_test: any = {fields = _field_parts, items = _item_parts, names = _name_parts, unevaluated = _other_parts, "all" = _all_parts, "if" = _if_parts, ref = _ref_parts, merged = _merged_parts}

_step_tests: any = {"type" = _test_type, enum = _test_enum, range = _test_range, multiple = _test_multiple, size = _test_size, pattern = _test_pattern, format = _test_format, unique = _test_unique, has = _test_has, "any" = _test_any, one = _test_one, "not" = _test_not, contains = _test_contains} | {_k: _parts_meet for _k in _parts_by_test}

# The path to the first fault, and what is wrong there.
_blame = lambda _v: any, _steps: any, _seen: any -> any {
    _blame_step(_v, [_s for _s in _steps if not _meets(_v, [_s], _seen)][0], _seen)
}

_blame_step = lambda _v: any, _s: any, _seen: any -> any {
    _blame_parts(_s, [_p for _p in (_parts_by_test[_s.test](_v, _s, _seen) if _s.test in _parts_by_test else _only_arm(_v, _s, _seen)) if not _each_meets([_p])])
}

_blame_parts = lambda _s: any, _failed: any -> any {
    _step_to(_failed[0][0]) + _blame(_failed[0][1], _failed[0][2], _failed[0][3]) if _failed else _step_to(_s.name if _s.test == "has" else None) + ": " + _s.says
}

# Of alternatives, the only one that is for the value's type.
_only_arm = lambda _v: any, _s: any, _seen: any -> any {
    [_arms[0] for _arms in [[[None, _v, _steps, _seen] for _steps in _s.parts if _meets(_v, [_t for _t in _steps if _t.test == "type"], _seen)]] if _len(_arms) == 1] if _s.test in ["any", "one"] else []
}

_step_to = lambda _k: any -> any {
    "" if _k == None else (".{}".format(_k) if _typeof(_k) == "str" else "[{}]".format(_k))
}

_conforms = lambda _v: any, _key: str -> bool {
    _meets(_v, _schemas[_key], [])
}

_fault = lambda _v: any, _key: str, _path: str -> str {
    (_path + _blame(_v, _schemas[_key], [])).lstrip(".: ")
}
