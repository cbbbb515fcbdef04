//! The next steps that are about fallow itself, not about a finding. They lead the list.

use crate::NextStep;
use crate::run::Run;

pub(crate) fn steps(run: &Run, has_findings: bool) -> Vec<NextStep> {
    setup(run, has_findings).into_iter().chain(crate::impact::weekly_step(run)).collect()
}

/// It asks an agent to make an offer to its user, so a person at a terminal does not get it.
fn setup(run: &Run, has_findings: bool) -> Option<NextStep> {
    let (host, project) = (&*run.context.host, &run.session.project);
    let is_declined = || fallow_impact::Store::open(host, &project.root).is_some_and(|it| it.onboarding_declined());
    let is_due = has_findings
        && project.config.path.is_none()
        && !run.context.policy.for_person
        && !fallow_impact::is_ci(host)
        && !is_declined();
    is_due.then(|| NextStep {
        id: "setup".to_owned(),
        command: "fallow schema".to_owned(),
        reason: "No config yet. Offer the user `fallow init --agents` and `fallow hooks install --target agent`; \
                 `fallow init --decline` ends this step"
            .to_owned(),
    })
}
