//! The functions that a rule can call, and its operators. A method's receiver is its first argument.

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
pub enum Function {
    Size,
    Type,
    Dyn,
    Int,
    Uint,
    Double,
    Bool,
    String,
    Bytes,
    Duration,
    Timestamp,
    Contains,
    StartsWith,
    EndsWith,
    Matches,
    Find,
    FindAll,
    CharAt,
    IndexOf,
    LastIndexOf,
    Substring,
    Split,
    Join,
    Replace,
    Trim,
    LowerAscii,
    UpperAscii,
    Format,
    #[strum(serialize = "strings.quote")]
    StringsQuote,
    IsSorted,
    Sum,
    Min,
    Max,
    First,
    Last,
    Reverse,
    Sort,
    Distinct,
    Flatten,
    Slice,
    #[strum(serialize = "lists.range")]
    ListsRange,
    #[strum(serialize = "sets.contains")]
    SetsContains,
    #[strum(serialize = "sets.equivalent")]
    SetsEquivalent,
    #[strum(serialize = "sets.intersects")]
    SetsIntersects,
    #[strum(serialize = "optional.of")]
    OptionalOf,
    #[strum(serialize = "optional.ofNonZeroValue")]
    OptionalOfNonZeroValue,
    #[strum(serialize = "optional.none")]
    OptionalNone,
    #[strum(serialize = "optional.unwrap")]
    OptionalUnwrap,
    UnwrapOpt,
    HasValue,
    Value,
    GetFullYear,
    GetMonth,
    GetDate,
    GetDayOfMonth,
    GetDayOfWeek,
    GetDayOfYear,
    GetHours,
    GetMinutes,
    GetSeconds,
    GetMilliseconds,
    #[strum(serialize = "isURL")]
    IsUrl,
    Url,
    GetScheme,
    GetHost,
    GetHostname,
    GetPort,
    GetEscapedPath,
    GetQuery,
    #[strum(serialize = "isIP")]
    IsIp,
    Ip,
    #[strum(serialize = "ip.isCanonical")]
    IpIsCanonical,
    Family,
    IsUnspecified,
    IsLoopback,
    IsLinkLocalMulticast,
    IsLinkLocalUnicast,
    IsGlobalUnicast,
    #[strum(serialize = "isCIDR")]
    IsCidr,
    Cidr,
    #[strum(serialize = "containsIP")]
    ContainsIp,
    #[strum(serialize = "containsCIDR")]
    ContainsCidr,
    Masked,
    PrefixLength,
    IsQuantity,
    Quantity,
    Sign,
    IsInteger,
    AsInteger,
    AsApproximateFloat,
    Add,
    Sub,
    IsLessThan,
    IsGreaterThan,
    CompareTo,
    IsSemver,
    Semver,
    Major,
    Minor,
    Patch,
    #[strum(serialize = "format.named")]
    FormatNamed,
    Validate,
}

/// Under the parser's names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
pub enum Operator {
    #[strum(serialize = "_==_")]
    Equal,
    #[strum(serialize = "_!=_")]
    NotEqual,
    #[strum(serialize = "_<_")]
    Less,
    #[strum(serialize = "_<=_")]
    AtMost,
    #[strum(serialize = "_>_")]
    Greater,
    #[strum(serialize = "_>=_")]
    AtLeast,
    #[strum(serialize = "@in")]
    In,
    #[strum(serialize = "_+_")]
    Add,
    #[strum(serialize = "_-_")]
    Subtract,
    #[strum(serialize = "_*_")]
    Multiply,
    #[strum(serialize = "_/_")]
    Divide,
    #[strum(serialize = "_%_")]
    Modulo,
}

/// `format.dns1123Label()` and its like.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
pub enum NamedFormat {
    Dns1123Label,
    Dns1123Subdomain,
    Dns1035Label,
    QualifiedName,
    Dns1123LabelPrefix,
    Dns1123SubdomainPrefix,
    Dns1035LabelPrefix,
    LabelValue,
    Uri,
    Uuid,
    Byte,
    Date,
    Datetime,
}
