//! The credit of a file.

use std::collections::BTreeSet;

/// The titles, authors, licences and citations.
pub type CreditRecord = [BTreeSet<String>; 4];

pub fn encode_credit(record: &CreditRecord) -> Vec<u8> {
    super::encode(record)
}

pub fn decode_credit(payload: &[u8]) -> Option<CreditRecord> {
    // A borrowed text cannot claim more memory than the payload has.
    let fields: [BTreeSet<&str>; 4] = super::decode(payload)?;
    Some(fields.map(|texts| texts.into_iter().map(String::from).collect()))
}
