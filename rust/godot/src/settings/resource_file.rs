//! Looks into a saved scene or resource without loading it.

use godot::classes::FileAccess;
use godot::classes::file_access::CompressionMode;
use godot::prelude::*;

/// Starts and ends a compressed file, which is how the editor saves `.scn` and `.res` by default.
const COMPRESSED_MARK: &[u8] = b"RSCC";

/// Whether the file has a built-in resource of this id.
pub fn file_holds(file: &str, id: &str) -> bool {
    if id.is_empty() || !FileAccess::file_exists(file) {
        return false;
    }
    let bytes = FileAccess::get_file_as_bytes(file);
    let bytes = decompressed(&bytes).unwrap_or(bytes);
    bytes.as_slice().windows(id.len()).any(|window| window == id.as_bytes())
}

/// `FileAccess.open_compressed` reads the same format, but refuses this mark. After it come the
/// mode, the size of a block, the whole size, each block's compressed size, and the blocks.
fn decompressed(file: &PackedByteArray) -> Option<PackedByteArray> {
    let blocks = file.as_slice().strip_prefix(COMPRESSED_MARK)?.strip_suffix(COMPRESSED_MARK)?;
    let block_size = file.decode_u32(8).ok()? as usize;
    let whole_size = file.decode_u32(12).ok()? as usize;
    let block_count = whole_size.checked_div(block_size)? + 1;
    // Each block is a Zstandard frame, and frames in a row decompress as one.
    let frames = PackedByteArray::from(blocks.get(12 + 4 * block_count..)?);
    frames.decompress(whole_size, CompressionMode::ZSTD).ok()
}
