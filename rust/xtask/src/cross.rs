use anyhow::Result;
pub fn build(_: crate::addon::Platform, _: &[&str]) -> Result<std::path::PathBuf> {
    anyhow::bail!("todo")
}
pub fn check_catalog() -> Result<()> {
    anyhow::bail!("todo")
}
