# Like every format test, it passes values of other types.
_fits = lambda _v: any, _pattern: str -> bool {
    _typeof(_v) != "str" or _regex.match(_v, _pattern)
}

_is_int32 = lambda _v: any -> bool {
    _typeof(_v) != "int" or -2147483648 <= _v <= 2147483647
}

_is_quantity = lambda _v: any -> bool {
    _v != "" and _fits(_v, r"^ *[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)? *$")
}

_is_base64 = lambda _v: any -> bool {
    _typeof(_v) != "str" or _fits(_v.replace("\n", "").replace("\r", ""), r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")
}

_is_byte = lambda _v: any -> bool {
    _v != "" and _fits(_v, r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")
}

_DATE = r"([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"

_is_date = lambda _v: any -> bool {
    _fits(_v, "^" + _DATE + "$")
}

_is_date_time = lambda _v: any -> bool {
    _fits(_v, "^" + _DATE + r"[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([^Tt\n][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})([Tt](?s:.*))?$")
}

_is_rfc3339 = lambda _v: any -> bool {
    _fits(_v, "^" + _DATE + r"T([01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.,][0-9]+)?(Z|[+-]([01][0-9]|2[0-4]):([0-5][0-9]|60))$")
}

_GO_DURATION = r"^[+-]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$"

# Go's form, or any text that holds a number and a unit's name.
_is_duration = lambda _v: any -> bool {
    _fits(_v, _GO_DURATION) or _fits(_v, r"[0-9][\t\n\f\r ]*(?i:nano|micro|milli|sec|min|hour|day|week|(ns|us|µs|ms|s|m|h|hr|d|w|wk)($|[^a-zµ]))")
}

_is_bson_object_id = lambda _v: any -> bool {
    _fits(_v, r"^[0-9a-fA-F]{24}$")
}

_is_uuid = lambda _v: any -> bool {
    _fits(_v, r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$")
}

_is_uuid3 = lambda _v: any -> bool {
    _is_uuid(_v) and _fits(_v, r"^(-?[^-]){12}-?3")
}

_is_uuid4 = lambda _v: any -> bool {
    _is_uuid(_v) and _fits(_v, r"^(-?[^-]){12}-?4...-?[89abAB]")
}

_is_uuid5 = lambda _v: any -> bool {
    _is_uuid(_v) and _fits(_v, r"^(-?[^-]){12}-?5...-?[89abAB]")
}

_is_hex_color = lambda _v: any -> bool {
    _fits(_v, r"^#?([0-9a-fA-F]{3}){1,2}$")
}

_is_rgb_color = lambda _v: any -> bool {
    _fits(_v, r"^rgb\(_N_,_N_,_N_\)$".replace("N", r"(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])").replace("_", r"[\t\n\f\r ]*"))
}

_is_ssn = lambda _v: any -> bool {
    _fits(_v, r"^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$")
}

_is_mac = lambda _v: any -> bool {
    _fits(_v, r"^(HH((:HH){5}|(:HH){7}|(:HH){19}|(-HH){5}|(-HH){7}|(-HH){19})|HHHH((\.HHHH){2,3}|(\.HHHH){9})|(HH){6}|(HH){8}|(HH){20})$".replace("H", "[0-9a-fA-F]"))
}

# Unicode classes are slow to compile, so they are used only for text that needs them.
_is_hostname = lambda _v: any -> bool {
    _letter = "a-zA-Z$+<=>^`|~" if _fits(_v, r"^[ -~]*$") else r"\p{S}\p{L}"
    _typeof(_v) != "str" or _len(_v) <= 255 and _all_true([_len(_x) <= 63 for _x in _v.split(".")]) and _fits(_v, r"^([0-9@](-?[0-9@]*)?|([0-9@]([-0-9@]*[0-9@])?\.)+[a-zA-Z@]{2,})$".replace("[a-zA-Z@]", r"\pL").replace("@", _letter))
}

# As Go parsed addresses before 1.17, with leading zeros.
_is_sloppy_ip = lambda _v: any -> bool {
    _fits(_v, r"^[0-9a-fA-F:.]+$") and _net.is_IP(_regex.replace(_v, r"(?<![0-9a-fA-F])0+(?=[0-9a-fA-F])", ""))
}

_is_ipv4 = lambda _v: any -> bool {
    _typeof(_v) != "str" or "." in _v and _is_sloppy_ip(_v)
}

# KCL has no is_IPv6 up to 0.12.3.
_is_ipv6 = lambda _v: any -> bool {
    _typeof(_v) != "str" or ":" in _v and _net.is_IP(_v)
}

_is_cidr = lambda _v: any -> bool {
    _typeof(_v) != "str" or _is_sloppy_ip(_v.split("/")[0]) and _fits(_v, r"^[^/]*/0*(12[0-8]|1[01][0-9]|[0-9]{1,2})$" if ":" in _v else r"^[^/]*/0*(3[0-2]|[12]?[0-9])$")
}

# What Go's ParseRequestURI takes: an absolute URL or an absolute path. It skips what precedes a host's last `[`.
_is_uri = lambda _v: any -> bool {
    _scheme = r"[A-Za-z][-A-Za-z0-9+.]*:"
    _user = r"(([-A-Za-z0-9._~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})*@)?"
    _name = r"([-A-Za-z0-9._~!$&'()*+,;=<>\x22\]]|[^\x00-\x7f]|%[89a-fA-F][0-9a-fA-F]|%25)"
    _host = r"([^/?@]*\[[0-9a-fA-F.]*:[0-9a-fA-F:.]*(%25[-A-Za-z0-9._~%]+)?\](:[0-9]*)?|(" + _name + r"|:)*:[0-9]*|" + _name + "*)"
    _path = r"([^?%]|%[0-9a-fA-F]{2})*"
    _forms = ["/" + _path, _scheme + r"([^/?][^?]*)?", _scheme + r"/(?!/)" + _path, _scheme + "//" + _user + _host + "(/" + _path + ")?"]
    _bracketed = _regex.findall(_v, "^" + _scheme + r"//[^/?]*\[[0-9a-fA-F:.]*") if _typeof(_v) == "str" else []
    _is_address = not _bracketed or _is_ipv6(_bracketed[0].split("[")[-1])
    _is_address and _fits(_v, r"^[^\x00-\x1f\x7f]*$") and (_v == "*" or _fits(_v, "^(" + "|".join(_forms) + r")(\?.*)?$"))
}

# What Go's ParseAddress takes: an address, with or without a name.
_is_email = lambda _v: any -> bool {
    _atom = r"[^\x00-\x20\x7f()<>\[\]:;@\\,.\x22]"
    _dotted = _atom + r"+(\." + _atom + "+)*"
    _quoted = r"\x22([^\x00-\x08\x0a-\x1f\x7f\x22\\]|\\[^\x00-\x08\x0a-\x1f\x7f])"
    _address = "(" + _dotted + "|" + _quoted + r"+\x22)@[ \t]*(" + _dotted + r"|\[[0-9a-fA-F:.]+\])"
    _name = "((" + _atom + r"|\.|" + _quoted + r"*\x22)[ \t]*)"
    # Balanced to two levels. Deeper comments pass as they are.
    _comments = r"([ \t]|\(([^()\\]|\\.|\(([^()\\]|\\.|\(.*\))*\))*\))*"
    _mailbox = "(" + _address + "|(" + _name + "+" + _comments + r")?<[ \t]*" + _address + ">)" + _comments
    _fits(_v, r"^[ \t]*(" + _mailbox + "|" + _name + r"+:[ \t]*" + _mailbox + ";" + _comments + ")$")
}

_digits = lambda _v: any -> any {
    [10 if _c == "X" else _int(_c) for _c in _v.chars() if _c in "0123456789X"]
}

_is_isbn10 = lambda _v: any -> bool {
    _typeof(_v) != "str" or _fits(_v, r"^([-\t\n\f\r ]*[0-9]){9}[-\t\n\f\r ]*[0-9X][-\t\n\f\r ]*$") and _sum([(_i + 1) * _d for _i, _d in _digits(_v)]) % 11 == 0
}

_is_isbn13 = lambda _v: any -> bool {
    _typeof(_v) != "str" or _fits(_v, r"^([-\t\n\f\r ]*[0-9]){13}[-\t\n\f\r ]*$") and _sum([(1 + _i % 2 * 2) * _d for _i, _d in _digits(_v)]) % 10 == 0
}

_is_isbn = lambda _v: any -> bool {
    _is_isbn10(_v) or _is_isbn13(_v)
}

_is_credit_card = lambda _v: any -> bool {
    _number = _regex.replace(_str(_v), "[^0-9]", "")
    _issuers = r"^(4.{12}(...)?|5[1-5].{14}|6(011|5..).{12}|3[47].{13}|3(0[0-5]|[68].).{11}|(2131|1800|35...).{11})$"
    _typeof(_v) != "str" or _fits(_number, _issuers) and _sum([_d if (_len(_number) - _i) % 2 == 1 else _d * 2 % 10 + _d // 5 for _i, _d in _digits(_number)]) % 10 == 0
}
