//! Prints the matrix of cases by drivers, the failures, and the closing count.

pub enum Outcome {
    Passed,
    Failed(String),
    KnownFailure,
    Skipped,
}

impl Outcome {
    /// `known` is why the trial is listed as a known failure, if it is.
    pub fn of(result: anyhow::Result<()>, known: Option<String>) -> Self {
        match (result, known) {
            (Ok(()), None) => Self::Passed,
            (Ok(()), Some(reason)) => Self::Failed(format!("it passes now: remove the known failure ({reason})")),
            (Err(error), None) => Self::Failed(format!("{error:#}")),
            (Err(_), Some(_)) => Self::KnownFailure,
        }
    }

    fn mark(&self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Failed(_) => "FAIL",
            Self::KnownFailure => "known",
            Self::Skipped => "-",
        }
    }
}

pub struct Report {
    drivers: Vec<String>,
    rows: Vec<(String, Vec<Outcome>)>,
}

impl Report {
    pub fn new(drivers: Vec<String>) -> Self {
        let report = Self { drivers, rows: Vec::new() };
        report.print_line(report.drivers.iter().map(String::as_str), "case");
        report
    }

    pub fn row(&mut self, case: &str, outcomes: Vec<Outcome>) {
        self.print_line(outcomes.iter().map(Outcome::mark), case);
        self.rows.push((case.into(), outcomes));
    }

    fn print_line<'a>(&self, cells: impl Iterator<Item = &'a str>, label: &str) {
        let pad = |(cell, driver): (&str, &String)| format!("{cell:width$}  ", width = driver.len().max(5));
        println!("{}{label}", cells.zip(&self.drivers).map(pad).collect::<String>());
    }

    /// Prints the rest, and says whether all was well. Each name in `unseen` counts as a failure.
    pub fn finish(self, unseen: Vec<String>) -> bool {
        for (case, outcomes) in &self.rows {
            for (driver, outcome) in self.drivers.iter().zip(outcomes) {
                if let Outcome::Failed(story) = outcome {
                    println!("\nFAIL {case} ({driver})");
                    story.lines().for_each(|line| println!("  {line}"));
                }
            }
        }
        if !unseen.is_empty() {
            println!("\nFAIL no case covers these methods and events: {}", unseen.join(", "));
        }
        let count =
            |mark: &str| self.rows.iter().flat_map(|(_, row)| row).filter(|outcome| outcome.mark() == mark).count();
        let (passed, failed) = (count("ok"), count("FAIL") + unseen.len());
        println!(
            "\n{} cases; {} known failures; {} trials that do not apply",
            self.rows.len(),
            count("known"),
            count("-")
        );
        println!("{passed} passed, {failed} failed");
        failed == 0
    }
}
