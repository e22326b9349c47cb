//! Kubernetes' quantities, such as `500m` and `2Gi`.

use crate::{evaluate::formats, model::Format};

const ONE: i128 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Quantity {
    pub nanos: i128,
    /// Whether the server holds it as an integer, which depends on how it was written.
    is_exact: bool,
}

impl From<i64> for Quantity {
    fn from(whole: i64) -> Self {
        Self { nanos: i128::from(whole) * ONE, is_exact: true }
    }
}

impl Quantity {
    /// What is finer than a billionth is rounded up.
    pub fn parse(text: &str) -> Option<Self> {
        if text.contains(' ') || !formats::is(Format::Quantity, text) {
            return None;
        }
        let unsigned = text.trim_start_matches(['+', '-']);
        let (number, suffix) = unsigned.split_at(unsigned.find(char::is_alphabetic).unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let steps =
            suffix.strip_suffix('i').and_then(|letter| "KMGTPE".find(letter)).map_or(0, |index| index as u32 + 1);
        let exponent = match "num kMGTPE".find(suffix) {
            _ if steps > 0 || suffix.is_empty() => 0,
            Some(index) => 3 * index as i64 - 9,
            None => suffix[1..].parse::<i32>().ok()?.into(),
        };
        let kept = &fraction[..fraction.len().min(27)];
        let figures =
            format!("0{whole}{kept}").parse::<i128>().unwrap_or(i128::MAX).saturating_mul(1024_i128.pow(steps));
        let shift = exponent + 9 - kept.len() as i64;
        let scale = 10_i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
        let size =
            if shift >= 0 { figures.saturating_mul(scale) } else { figures / scale + i128::from(figures % scale != 0) };
        let size = if steps > 0 { size.min(i128::from(i64::MAX) * ONE) } else { size };
        let precision = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let is_exact = match steps {
            0 => precision <= 18 && exponent >= fraction.len() as i64,
            _ => fraction.is_empty() && precision + steps as usize * 3 < 15,
        };
        Some(Self { nanos: if text.starts_with('-') { -size } else { size }, is_exact })
    }

    pub fn integer(self) -> Option<i64> {
        (self.nanos / ONE).try_into().ok().filter(|_| self.is_exact)
    }

    pub fn plus(self, other: Self, is_negated: bool) -> Self {
        let nanos =
            if is_negated { self.nanos.saturating_sub(other.nanos) } else { self.nanos.saturating_add(other.nanos) };
        Self { nanos, is_exact: self.is_exact && other.is_exact }
    }
}
