//! Writes output files whole or not at all, and never over an input.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};

/// Fails if `path` cannot take an output: it is one of the `inputs` under any name, or its folder is missing.
/// [`write_file`] checks this too; call it first to fail before a long search.
pub fn check_output(path: &Path, inputs: &[&Path]) -> Result<()> {
    let refuse = |cause: &str| Err(Error::new(format!("cannot write {}: {cause}", path.display())));
    // Comparing opens both files, and opening a pipe would wait for its other end.
    let is_same = |input: &&Path| input.is_file() && same_file::is_same_file(path, input).unwrap_or(false);
    if path.is_file() && inputs.iter().any(is_same) {
        refuse("it is an input, so choose another name")
    } else if path.is_dir() {
        refuse("it is a folder, so give a file's name")
    } else if !folder_of(path).is_dir() {
        refuse("its folder does not exist")
    } else {
        Ok(())
    }
}

/// Replaces the file at `path` in one step, so that a failure leaves the old one as it was.
pub fn write_file(path: &Path, contents: &[u8], inputs: &[&Path]) -> Result<()> {
    check_output(path, inputs)?;
    replace(path, contents).map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))
}

fn replace(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe takes the bytes, and must stay what it is.
        return fs::write(path, contents);
    }
    // Writing goes through a link, and leaves the link alone.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut temporary = tempfile::Builder::new().make_in(folder_of(&path), |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.write_all(contents)?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_safe_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("rows.csv");
        fs::write(&input, "rows").unwrap();
        let mut names = vec![input.clone(), folder.path().join(".").join("rows.csv"), folder.path().join("hard")];
        fs::hard_link(&input, &names[2]).unwrap();
        #[cfg(unix)]
        {
            names.push(folder.path().join("soft"));
            std::os::unix::fs::symlink(&input, &names[3]).unwrap();
        }
        for name in names {
            assert!(write_file(&name, b"page", &[&input]).unwrap_err().to_string().contains("is an input"));
        }
        assert_eq!(fs::read(&input).unwrap(), b"rows");
    }

    #[test]
    fn a_file_is_replaced_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.html");
        write_file(&path, b"a longer first page", &[]).unwrap();
        write_file(&path, b"second", &[]).unwrap();
        assert!(write_file(&folder.path().join("missing/out.html"), b"", &[]).is_err());
        assert!(write_file(folder.path(), b"", &[]).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
