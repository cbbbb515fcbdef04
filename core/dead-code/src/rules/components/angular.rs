//! What Angular's templates render and read.

use fallow_graph::{Module, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::is_test_path;
use fallow_syntax::component::{AngularView, Component, Member, Role, TemplateSource};
use fallow_syntax::{AngularTemplate, Name};
use rustc_hash::FxHashSet;

use super::mentions::Mentions;
use super::{Candidate, components, unused};
use crate::Context;

/// Lends `read` the template of a view, unless that cannot be had.
fn with_template<T>(
    session: &Session,
    module: &Module,
    view: &AngularView,
    read: impl FnOnce(&AngularTemplate) -> T,
) -> Option<T> {
    Some(match &view.template {
        TemplateSource::Absent => read(&AngularTemplate::default()),
        TemplateSource::Inline(template) => read(template),
        TemplateSource::Url(url) => {
            read(&AngularTemplate::read(&session.project.read_text(&module.path.dir().join(url)).ok()?))
        }
        TemplateSource::Computed => return None,
    })
}

/// The names that `pick` takes from all the project's templates. `None` if one of them cannot be read.
pub(super) fn names_in_templates(
    session: &Session,
    pick: fn(&AngularTemplate) -> Vec<Name>,
) -> Option<FxHashSet<Name>> {
    let views: Vec<(&Module, &AngularView)> = (session.modules.iter())
        .flat_map(|module| {
            let components = module.facts.components.components.iter();
            components.filter_map(move |component| Some((module, component.angular.as_deref()?)))
        })
        .collect();
    let names = views.par_iter().map(|(module, view)| with_template(session, module, view, pick));
    Some(names.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The inputs or outputs that neither the class, its template nor any holder of an instance touches.
pub(super) fn ignored_bindings<'s>(
    context: &Context<'s>,
    members: fn(&Component) -> &[Member],
) -> Vec<(Candidate<'s>, &'s Member)> {
    let session = context.session;
    let found =
        components(context, |component| component.angular.is_some() && unused(members(component)).next().is_some());
    let mentions = Mentions::of(context, found.iter().map(Candidate::declaration));
    let ignored_by = |found: &Candidate<'s>| {
        let mut ignored: Vec<&Member> =
            with_template(session, found.module, found.component.angular.as_ref()?, |template| {
                unused(members(found.component)).filter(|member| !template.reads(&member.name)).collect()
            })?;
        for (user, _) in
            mentions.all(found.declaration()).iter().filter(|(_, role)| !matches!(role, Role::Listed | Role::Mounted))
        {
            // Nearly every component has a test that holds an instance, and can only touch what it spells out.
            let test = user
                .map(|user| &session.modules[user].path)
                .filter(|path| is_test_path(path) && !ignored.is_empty())?;
            let text = session.project.read_text(test).ok()?;
            ignored.retain(|member| !text.contains(member.name.as_str()));
        }
        Some(ignored.into_iter().map(|member| (*found, member)).collect::<Vec<_>>())
    };
    let mut ignored: Vec<_> = found.par_iter().filter_map(ignored_by).flatten_iter().collect();
    if !ignored.is_empty() {
        let Some(referenced) = names_in_templates(session, |template| template.referenced.clone()) else {
            return Vec::new();
        };
        ignored.retain(|(found, _)| {
            let selector = found.component.angular.iter().flat_map(|view| &view.selector);
            !selector.into_iter().any(|name| referenced.contains(name))
        });
    }
    ignored
}
