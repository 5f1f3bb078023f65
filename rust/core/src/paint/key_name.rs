use unicode_normalization::UnicodeNormalization;

/// A key's name as a flow reads it, so that names which look the same are the same.
pub fn key_name(typed: &str) -> String {
    let text: String = typed.replace(['\u{feff}', '\u{200b}'], "").nfkc().collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
