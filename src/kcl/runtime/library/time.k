_NANOSECONDS = {n = 1, u = 1000, ms = 1000000, s = 1000000000, m = 60000000000, h = 3600000000000, d = 86400000000000, w = 604800000000000}

_is_go_duration = lambda _s: any -> any {
    _fits(_s, _GO_DURATION) and _fits_int(_total([_float("0" + _regex.findall(_x, r"[0-9.]+")[0]) * _unit_size(_x.lstrip("0123456789.")) for _x in _regex.findall(_s, r"[0-9.]+[^0-9.]+")]))
}

# A duration is a number of nanoseconds.
_duration = lambda _s: any -> any {
    _total([_duration_term(_x) for _x in _regex.findall(_s, r"[0-9.]+[^0-9.]+")]) * (-1 if _s.startswith("-") else 1)
}

_duration_term = lambda _term: any -> any {
    _unit = _unit_size(_term.lstrip("0123456789.").strip())
    _number = _regex.findall(_term, r"[0-9.]+")[0].split(".") + ["0"]
    _whole(_number[0]) * _unit + _int(_float("0." + _number[1] + "0") * _unit + 0.000001)
}

_unit_size = lambda _unit: any -> any {
    _short = _regex.replace(_regex.replace(_unit.lower(), r"^(micro|µ|μ).*", "u"), r"^milli.*", "ms")
    _NANOSECONDS[_short if _short == "ms" else _short[0]]
}

# A field of the format duration may also be written like "3 days".
_stored_duration = lambda _s: any -> any {
    _terms = _regex.findall(_s, r"[0-9]+[\t\n\f\r ]*(?i:(?:nano|micro|milli|sec|min|hour|day|week)[a-zµ]*|(?:ns|us|µs|ms|s|m|h|hr|d|w|wk)(?![a-zµ]))")
    _duration(_s) if _is_go_duration(_s) else _total([_duration_term(_x) for _x in _terms])
}

_in_units = lambda _d: any -> any {
    {hours = _quotient(_d, _NANOSECONDS.h), minutes = _quotient(_d, _NANOSECONDS.m), seconds = _quotient(_d, _NANOSECONDS.s), milliseconds = _quotient(_d, _NANOSECONDS.ms)}
}

_duration_text = lambda _d: any -> any {
    _fraction = _substring(_str(_abs(_d) % 1000000000 + 1000000000), 1, 10).rstrip("0")
    ("-" if _d < 0 else "") + _str(_abs(_d) // 1000000000) + ("." + _fraction if _fraction else "") + "s"
}

# A format takes a time with a lower-case t or z, and a rule cannot read it.
_is_upper_case = lambda _s: any -> any {
    _s == _s.upper()
}

_is_timestamp = lambda _s: any -> any {
    _is_rfc3339(_s) and not _s.startswith("0000")
}

# Days since 1970, with the year starting in March so that the leap day comes last.
_days = lambda _year: any, _month: any, _day: any -> any {
    _y = _year - (1 if _month <= 2 else 0)
    _y * 365 + _y // 4 - _y // 100 + _y // 400 + (153 * ((_month + 9) % 12) + 2) // 5 + _day - 719469
}

# A timestamp is [seconds since 1970, nanoseconds].
_timestamp = lambda _s: any -> any {
    _n = [_whole(_x) for _x in _regex.findall(_s, r"[0-9]+")] + [0, 0, 0]
    _fraction = _first_or_empty(_regex.findall(_s, r"(?<=[.,])[0-9]+"))
    _zone = [(_whole(_x[1:3:]) * 60 + _whole(_x[4:6:])) * (-60 if _x.startswith("-") else 60) for _x in _regex.findall(_s, r"[+-][0-9]{2}:[0-9]{2}$")]
    [_days(_n[0], _n[1], _n[2]) * 86400 + _n[3] * 3600 + _n[4] * 60 + _n[5] - _total(_zone), _whole((_fraction + "000000000")[:9:])]
}

_from_unix = lambda _seconds: any -> any {
    [_seconds, 0]
}

_later = lambda _t: any, _d: any -> any {
    _nanos = _t[1] + _remainder(_d, 1000000000) + 1000000000
    [_t[0] + _quotient(_d, 1000000000) + _nanos // 1000000000 - 1, _nanos % 1000000000]
}

_between = lambda _a: any, _b: any -> any {
    (_a[0] - _b[0]) * 1000000000 + _a[1] - _b[1]
}

_calendar = lambda _t: any -> any {
    _shifted = _t[0] + 719528 * 86400
    _day = _shifted // 86400 - 719528
    _guess = (_day + 719528) * 400 // 146097
    _year = [_candidate for _candidate in [_guess - 1, _guess, _guess + 1] if _days(_candidate, 1, 1) <= _day][-1]
    _month = [_candidate for _candidate in _range(1, 13) if _days(_year, _candidate, 1) <= _day][-1]
    _into = _day - _days(_year, _month, 1)
    {unix = _t[0], year = _year, month = _month - 1, date = _into + 1, day_of_month = _into, day_of_week = (_day + 719534) % 7, day_of_year = _day - _days(_year, 1, 1), hours = _shifted // 3600 % 24, minutes = _shifted // 60 % 60, seconds = _shifted % 60, milliseconds = _t[1] // 1000000}
}
