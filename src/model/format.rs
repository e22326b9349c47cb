//! The values of `format`.

/// A format that somebody validates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Int32,
    Quantity,
    /// What Go decodes into a `[]byte`: unlike `Byte`, it may be empty or hold line breaks.
    GoBytes,
    /// What Go decodes into a `time.Time`.
    GoTime,
    BsonObjectId,
    Byte,
    Cidr,
    CreditCard,
    Date,
    DateTime,
    Duration,
    Email,
    HexColor,
    Hostname,
    Ipv4,
    Ipv6,
    Isbn,
    Isbn10,
    Isbn13,
    Mac,
    RgbColor,
    Ssn,
    Uri,
    Uuid,
    Uuid3,
    Uuid4,
    Uuid5,
}

impl Format {
    const NAMES: [(Self, &str); 27] = [
        (Self::BsonObjectId, "bsonobjectid"),
        (Self::Byte, "byte"),
        (Self::Cidr, "cidr"),
        (Self::CreditCard, "creditcard"),
        (Self::Date, "date"),
        (Self::DateTime, "date-time"),
        (Self::Duration, "duration"),
        (Self::Email, "email"),
        (Self::HexColor, "hexcolor"),
        (Self::Hostname, "hostname"),
        (Self::Ipv4, "ipv4"),
        (Self::Ipv6, "ipv6"),
        (Self::Isbn, "isbn"),
        (Self::Isbn10, "isbn10"),
        (Self::Isbn13, "isbn13"),
        (Self::Mac, "mac"),
        (Self::RgbColor, "rgbcolor"),
        (Self::Ssn, "ssn"),
        (Self::Uri, "uri"),
        (Self::Uuid, "uuid"),
        (Self::Uuid3, "uuid3"),
        (Self::Uuid4, "uuid4"),
        (Self::Uuid5, "uuid5"),
        (Self::Int32, "int32"),
        (Self::Quantity, "quantity"),
        (Self::GoBytes, "byte"),
        (Self::GoTime, "date-time"),
    ];

    /// The API server ignores dashes in a format's name.
    pub fn named(name: &str) -> Option<Self> {
        let undashed = |text| str::chars(text).filter(|c| *c != '-');
        Self::NAMES.iter().find(|(_, known)| undashed(known).eq(undashed(name))).map(|(format, _)| *format)
    }

    /// Whether Go's decoder enforces it, and so also in parts that the server then discards.
    pub fn is_decoded(self) -> bool {
        matches!(self, Self::Int32 | Self::Quantity | Self::GoBytes | Self::GoTime)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(format, _)| *format == self).map_or("", |(_, name)| name)
    }
}
