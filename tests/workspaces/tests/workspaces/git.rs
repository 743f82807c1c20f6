//! Local git repositories for Cargo to fetch from.

use crate::fixture::Ran;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Repository {
    git_dir: PathBuf,
    work_tree: PathBuf,
}

impl Repository {
    /// Opens or creates a repository that is kept apart from its files, so they stay untouched.
    pub fn new(git_dir: PathBuf, work_tree: &Path) -> Self {
        let mut init = Command::new("git");
        Ran::of(init.args(["init", "--bare"]).arg(&git_dir)).succeeded();
        let work_tree = work_tree.to_owned();
        Self { git_dir, work_tree }
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.git_dir.display())
    }

    /// Commits these paths, unless they are unchanged: then Cargo can keep what it has built.
    pub fn commit(&self, paths: &[&str]) {
        self.git(&[&["add", "--all", "--"], paths].concat());
        let staged = self.git(&["diff", "--cached", "--name-only"]);
        if !staged.is_empty() {
            self.git(&["commit", "--message=Snapshot"]);
        }
    }

    fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(args)
            .current_dir(&self.work_tree)
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_WORK_TREE", &self.work_tree)
            // The user's hooks and signing keys are not meant for these repositories.
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("GIT_INDEX_FILE");
        Ran::of(&mut git).succeeded().stdout
    }
}
