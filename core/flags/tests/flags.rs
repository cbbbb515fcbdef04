//! Tiny projects, and every flag that is found in them.

use std::sync::Arc;

use fallow_findings::Confidence;
use fallow_flags::FlagKind;
use fallow_graph::Session;
use fallow_host::MemoryHost;
use fallow_host::parallel::with_workers;
use fallow_project::{OpenOptions, Project};

/// Each site as `name` or `name@SDK`, with `?` when it is unsure. Reads without a name follow, as `*`.
#[track_caller]
fn assert_flags(files: &[(&str, &str)], expected: &str) {
    let project = Project::open(Arc::new(MemoryHost::new(files)), &OpenOptions::default()).unwrap();
    let work = || fallow_flags::analyze(&Session::load(project, fallow_flags::wanted()));
    let flags = with_workers(Some(1), work).unwrap();
    let sdk = |name: &Option<String>| name.as_ref().map(|name| format!("@{name}")).unwrap_or_default();
    let named = flags.findings.iter().map(|it| {
        format!("{}{}{}", it.flag_name, sdk(&it.sdk_name), if it.confidence == Confidence::Low { "?" } else { "" })
    });
    let unnamed = flags.unnamed.iter().map(|it| format!("*{}", sdk(&it.sdk_name)));
    assert_eq!(named.chain(unnamed).collect::<Vec<_>>().join(" "), expected, "{files:#?}");
    assert!(flags.findings.iter().all(|it| it.kind != FlagKind::Constant));
}

#[track_caller]
fn assert_each(cases: &[(&str, &str)]) {
    cases.iter().for_each(|(code, expected)| assert_flags(&[("a.tsx", code)], expected));
}

#[test]
fn environment_gates() {
    assert_each(&[
        (
            "process.env.FEATURE_A; process.env['FF_B']; process?.env?.ENABLE_C; process.env.PORT",
            "FEATURE_A FF_B ENABLE_C",
        ),
        ("const { FEATURE_A, FLAG_B: b = '1', HOME } = process.env; if (FEATURE_A) go()", "FEATURE_A FLAG_B"),
        (
            "import { loadEnv } from 'vite'; const vars = loadEnv(mode, '.'); vars.VITE_APP_ENABLE_A",
            "VITE_APP_ENABLE_A",
        ),
        ("import.meta.env.VITE_FEATURE_A; import.meta.env.VITE_URL; Bun.env.TOGGLE_B", "VITE_FEATURE_A TOGGLE_B"),
        ("Deno.env.get('FEATURE_A'); Deno.env.get('HOME'); Deno.env.set('FEATURE_B', '1')", "FEATURE_A"),
        ("import { env as e } from 'node:process'; e.NEXT_PUBLIC_ENABLE_A", "NEXT_PUBLIC_ENABLE_A"),
        (
            "import p from 'process'; p.env.FF_A; require('process').env.FF_B; globalThis.process.env.FF_C",
            "FF_A FF_B FF_C",
        ),
        ("import { PUBLIC_FF_A as A } from '$env/static/public'; if (A) go()", "PUBLIC_FF_A"),
        ("import { createEnv } from '@t3-oss/env-nextjs'; const e = createEnv({}); e.FF_A", "FF_A"),
        ("declare const process: any; const KEY = 'FF_A'; process.env[KEY]; process.env[other]", "FF_A"),
        ("process.env[`FEATURE_${name}`]; process.env[`DB_${name}`]", "*"),
        ("const read = (name) => process.env[name]; read('FF_A'); read('HOME'); read(x)", "FF_A"),
        ("const env = schema.parse(process.env); env.FF_A; settings.FF_B", "FF_A?"),
        ("process.env.FF_A = '1'; delete process.env.FF_B; saved = process.env.FF_C", "FF_C"),
        ("// process.env.FF_A\nlog('process.env.FF_B')", ""),
    ]);
}

#[test]
fn each_sdk_is_traced_from_its_import() {
    for (package, code, sdk) in [
        ("@launchdarkly/node-server-sdk", "s.init(k).variation('f', user, false)", "LaunchDarkly"),
        ("launchdarkly-react-client-sdk", "const { f } = s.useFlags()", "LaunchDarkly"),
        ("launchdarkly-react-client-sdk", "const all = s.useFlags(); all.f; all.hasOwnProperty(x)", "LaunchDarkly"),
        ("statsig-node", "s.default.checkGate(user, 'f')", "Statsig"),
        ("@statsig/react-bindings", "s.useGateValue('f', { user })", "Statsig"),
        ("unleash-client", "(await s.startUnleash()).isEnabled('f')", "Unleash"),
        ("@growthbook/growthbook-react", "<s.IfFeatureEnabled feature='f' />", "GrowthBook"),
        ("@splitsoftware/splitio", "s.SplitFactory().client().getTreatment('user-1', 'f')", "Split"),
        ("@splitsoftware/splitio", "s.SplitFactory().client().getTreatment('f', attributes)", "Split"),
        ("@splitsoftware/splitio-react", "s.useSplitTreatments({ names: ['f'] })", "Split"),
        ("@configcat/sdk/node", "s.getClient(k).getValueAsync('f', false)", "ConfigCat"),
        ("flagsmith/react", "const all = s.useFlags(['f'], ['trait']); all.f.enabled", "Flagsmith"),
        ("@optimizely/react-sdk", "s.useDecision('f')", "Optimizely"),
        ("posthog-js/react", "<s.PostHogFeature flag={'f'} match />", "PostHog"),
        ("@openfeature/react-sdk", "s.useFlag('f', false)", "OpenFeature"),
        ("flags/next", "s.flag({ key: 'f', decide })", "Vercel Flags"),
        ("@eppo/node-server-sdk", "s.getInstance().getStringAssignment('f', 'u', {}, 'x')", "Eppo"),
        ("firebase/remote-config", "s.getValue(config, 'f').asBoolean()", "Firebase Remote Config"),
        ("@devcycle/nodejs-server-sdk", "s.initializeDevCycle().variableValue(user, 'f', 'x')", "DevCycle"),
        ("@devcycle/react-client-sdk", "s.useVariableValue('f', 'x')", "DevCycle"),
        ("@amplitude/experiment-js-client", "s.Experiment.initialize(k).variant('f')", "Amplitude"),
        ("hypertune", "hypertune.f({ fallback: false })", "Hypertune"),
    ] {
        assert_flags(&[("a.tsx", &format!("import * as s from '{package}'; {code}"))], &format!("f@{sdk}"));
    }
}

#[test]
fn a_client_is_followed_to_where_it_is_used() {
    for (client, user) in [
        ("export const c = new Unleash()", "import { c as d } from './barrel'; d.isEnabled('f')"),
        ("export default new Unleash()", "import d from './client'; const { isEnabled: on } = d; on('f')"),
        ("let c; export function get() { c ??= new Unleash(); return c }", "require('./client').get().isEnabled('f')"),
        (
            "export type Deps = { c: Unleash }",
            "import type { Deps } from './client'; ({ c }: Deps) => c.isEnabled('f')",
        ),
        (
            "export class S { constructor(public c: Unleash) {} }",
            "import { S } from './client'; new S().c.isEnabled('f')",
        ),
        ("class S { #c; init() { this.#c = new Unleash() } go() { this.#c?.isEnabled('f') } }", ""),
        ("export * from 'unleash-client'", "import { isEnabled } from './client'; isEnabled('f')"),
    ] {
        let client = format!("import {{ Unleash }} from 'unleash-client'; {client}");
        assert_flags(&[("client.ts", &client), ("barrel.ts", "export * from './client'"), ("a.ts", user)], "f@Unleash");
    }
    let client = "module.exports = require('unleash-client').initialize()";
    assert_flags(&[("client.js", client), ("a.js", "const c = require('./client'); c.isEnabled('f')")], "f@Unleash");
}

#[test]
fn a_common_name_needs_more_than_itself() {
    assert_each(&[
        ("isEnabled('x'); form.getValue('x'); chess.variation('x'); feature.getValue('x'); client.isOn('x')", ""),
        ("import 'unleash-client'; function isEnabled(x) {} isEnabled('x'); logger.isEnabled('debug')", ""),
        ("import { useFlags } from '@unleash/proxy-client-react'; useFlags().length", ""),
        ("function useFeature(project, id) {} useFeature('default', id)", ""),
        ("import { flag } from 'cmd-ts'; flag({ key: 'x' })", ""),
        ("ldClient.variation('f'); featureFlags.isEnabled('g')", "f@LaunchDarkly? g?"),
        ("anything.boolVariation('f'); useFlag('g'); useFlag(false)", "f@LaunchDarkly g"),
        ("import { useFlag } from '@acme/ui'; useFlag('f')", "f?"),
    ]);
    let manifest = r#"{"dependencies": {"posthog-js": "1"}}"#;
    assert_flags(&[("package.json", manifest), ("a.ts", "window.analytics.isFeatureEnabled('f')")], "f@PostHog");
}

#[test]
fn a_name_is_its_value_or_is_counted() {
    let names = "export enum E { A = 'a' } export const K = Object.freeze({ b: { c: 'c' } } as const), P: string = 'p';
        export const T: Record<string, string> = { t: 't' }; export let moving = 'm'; moving = other;";
    for (argument, expected) in [
        ("n.E.A", "a@Unleash"),
        ("n.K.b['c']", "c@Unleash"),
        ("n.T.t", "t@Unleash"),
        ("`${n.P}.x` + '.y'", "p.x.y@Unleash"),
        ("beta ? 'x' : 'y'", "x@Unleash y@Unleash"),
        ("n.moving", "*@Unleash"),
        ("n.E[which]", "*@Unleash"),
        ("`team-${id}`", "*@Unleash"),
        ("loop", "*@Unleash"),
    ] {
        let code = format!(
            "import * as n from './names'; import {{ isEnabled }} from 'unleash-client';
            const loop = pool, pool = loop; isEnabled({argument})"
        );
        assert_flags(&[("names.ts", names), ("a.ts", &code)], expected);
    }
}

#[test]
fn the_callers_of_a_wrapper_are_the_sites() {
    let wrappers = "import { useFlag } from '@unleash/proxy-client-react';
        const inner = (user, name: string) => useFlag(name);
        export function useFeature(name) { return inner(me, name) }
        export const Gate = ({ flag, children }) => useFeature(flag) ? children : null;
        names.map((name) => useFlag(name));";
    let user = "import { useFeature, Gate } from './w'; useFeature('a'); <Gate flag='b' />; useFeature(x)";
    assert_flags(&[("w.tsx", wrappers), ("a.tsx", user)], "a@Unleash b@Unleash *@Unleash *@Unleash");
}

#[test]
fn a_defined_flag_is_read_by_calling_it_or_through_its_key() {
    let flags = "import { unstable_flag as flag } from '@vercel/flags/next'; export const sale = flag({ key: 'f' })";
    let user = "import { sale } from './flags'; await sale(); statsig.checkGate(sale.key)";
    assert_flags(&[("flags.ts", flags), ("page.ts", user)], "f@Vercel Flags f@Vercel Flags f@Statsig");
}

#[test]
fn the_config_adds_patterns_prefixes_and_objects() {
    let config = r#"{"flags": {"envPrefixes": ["BETA_"], "configObjectHeuristics": true,
        "sdkPatterns": [{"function": "gate", "nameArg": 1, "provider": "Own"}, {"function": "lab.on"}]}}"#;
    let code = "import { gate as g } from 'own'; g(u, 'a'); x.gate(u, 'b'); lab.on('c'); emitter.on('d');
        process.env.VITE_BETA_E; config.features.f; flags.join(); flags.length; feature.geometry;
        enum Flags { A = 'a' } log(Flags.A); const { h } = toggles";
    assert_flags(&[(".fallowrc.json", config), ("a.ts", code)], "a@Own b@Own c VITE_BETA_E features.f? toggles.h?");
    assert_flags(&[("a.ts", code)], "");
}

#[test]
fn components_have_flags_in_scripts_and_templates() {
    let vue =
        "<script setup>\nimport { useLDFlag } from 'launchdarkly-vue-client-sdk'\nconst a = useLDFlag('a')\n</script>
        <template><p v-if=\"useLDFlag('b')\" /></template>";
    let svelte = "<script>import { env } from '$env/dynamic/public'</script>{#if env.PUBLIC_FF_C}x{/if}";
    let astro = "---\nconst d = import.meta.env.FF_D\n---\n{import.meta.env.FF_E && <p />}";
    let files = [("a.vue", vue), ("b.svelte", svelte), ("c.astro", astro)];
    assert_flags(&files, "a@LaunchDarkly b@LaunchDarkly PUBLIC_FF_C FF_D FF_E");
}

#[test]
fn a_long_chain_is_ordinary_input() {
    let code = format!("a{}; process.env.FF_A{}", ".b()".repeat(5_000), " && c.d".repeat(15_000));
    assert_flags(&[("a.ts", &code)], "FF_A");
}
