//! The names that CEL and Kubernetes' libraries define: functions, operators, types and named formats.
//!
//! The libraries are listed at <https://kubernetes.io/docs/reference/using-api/cel/>.

/// A function or method whose arguments are all evaluated before the call. It displays as a rule spells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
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

/// An operator that evaluates both of its operands. The strings are the parser's names for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
pub enum BinaryOperator {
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

/// A type that a rule can name, as in `type(self) == string`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum TypeName {
    Int,
    Uint,
    Double,
    Bool,
    String,
    Bytes,
    List,
    Map,
    NullType,
    Type,
    OptionalType,
    #[strum(serialize = "google.protobuf.Duration")]
    Duration,
    #[strum(serialize = "google.protobuf.Timestamp")]
    Timestamp,
    #[strum(serialize = "net.IP")]
    Ip,
    #[strum(serialize = "net.CIDR")]
    Cidr,
}

/// A format of strings that a rule can validate against, such as `format.dns1123Label()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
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
