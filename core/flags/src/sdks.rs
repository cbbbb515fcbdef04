//! What each SDK calls its ways to read a flag, as its type declarations have them.

/// Lists are words between spaces. A call is `name`, or `name.key` when its first argument is an object whose `key`
/// names the flag. A JSX component is a call with its props.
#[derive(Debug)]
pub(crate) struct Sdk {
    /// Empty for the habits of home-made flags.
    pub name: &'static str,
    /// Specifiers, each with its subpaths. A final `*` stands for any ending.
    pub packages: &'static str,
    /// Words that tell its client from a variable's name.
    pub clients: &'static str,
    /// Calls whose names alone say that they read a flag.
    pub distinct: &'static str,
    /// Calls that count on a client that is traced or named as one.
    pub common: &'static str,
    /// Calls that count only when they are traced to the package.
    pub traced: &'static str,
    /// Calls that return an object with a property for each flag.
    pub bags: &'static str,
    /// Calls that define a flag, and return the function that reads it, which has the name as its `key`.
    pub defines: &'static str,
    /// Its client has a method for each flag, which takes an object with this key.
    pub accessor_key: &'static str,
    /// A call with this many arguments or more has a user or a client first, unless its second holds options.
    pub shifts_from: usize,
}

const NONE: Sdk = Sdk {
    name: "",
    packages: "",
    clients: "",
    distinct: "",
    common: "",
    traced: "",
    bags: "",
    defines: "",
    accessor_key: "",
    shifts_from: usize::MAX,
};

pub(crate) static SDKS: &[Sdk] = &[
    Sdk {
        name: "LaunchDarkly",
        packages: "@launchdarkly/* launchdarkly-* ldclient-*",
        clients: "ld launchdarkly client",
        distinct: "boolVariation stringVariation numberVariation jsonVariation migrationVariation variationDetail \
            boolVariationDetail stringVariationDetail numberVariationDetail jsonVariationDetail useBoolVariation \
            useStringVariation useNumberVariation useJsonVariation useTypedVariation useBoolVariationDetail \
            useStringVariationDetail useNumberVariationDetail useJsonVariationDetail useTypedVariationDetail useLDFlag",
        common: "variation",
        traced: "getFlagValue",
        bags: "useFlags allFlags",
        ..NONE
    },
    Sdk {
        name: "Statsig",
        packages: "@statsig/* statsig-*",
        clients: "statsig",
        distinct: "checkGate checkGateSync checkGateWithExposureLoggingDisabled getFeatureGate getFeatureGateSync \
            checkGateWithExposureLoggingDisabledSync useGate useGateValue useFeatureGate \
            useGateWithExposureLoggingDisabled",
        common: "getExperiment getExperimentSync getDynamicConfig",
        traced: "getConfig getConfigSync getLayer getLayerSync getParameterStore useConfig useDynamicConfig \
            useExperiment useLayer useParameterStore",
        shifts_from: 2,
        ..NONE
    },
    Sdk {
        name: "Unleash",
        packages: "@unleash/* unleash-client unleash-proxy-client",
        clients: "unleash",
        distinct: "useFlag",
        common: "isEnabled getVariant forceGetVariant",
        traced: "useVariant",
        ..NONE
    },
    Sdk {
        name: "GrowthBook",
        packages: "@growthbook/*",
        clients: "growthbook gb",
        distinct: "useFeatureIsOn useFeatureValue useFeature getFeatureValue evalFeature IfFeatureEnabled.feature",
        common: "isOn isOff",
        traced: "feature FeatureString.feature",
        ..NONE
    },
    Sdk {
        name: "Split",
        packages: "@splitsoftware/*",
        clients: "split splitio",
        distinct: "getTreatment getTreatments getTreatmentWithConfig getTreatmentsWithConfig useSplitTreatments.names \
            SplitTreatments.names",
        traced: "useTreatment.name useTreatmentWithConfig.name useTreatments.names useTreatmentsWithConfig.names",
        shifts_from: 2,
        ..NONE
    },
    Sdk {
        name: "ConfigCat",
        packages: "@configcat/* configcat-*",
        clients: "configcat",
        distinct: "useFeatureFlag",
        common: "getValue getValueAsync getValueDetails getValueDetailsAsync",
        ..NONE
    },
    Sdk {
        name: "Flagsmith",
        packages: "@flagsmith/* flagsmith flagsmith-* react-native-flagsmith",
        clients: "flagsmith",
        distinct: "isFeatureEnabled getFeatureValue",
        common: "hasFeature getValue getFlag",
        traced: "useFlags",
        ..NONE
    },
    Sdk {
        name: "Optimizely",
        packages: "@optimizely/*",
        clients: "optimizely",
        distinct: "isFeatureEnabled getFeatureVariable getFeatureVariableBoolean getFeatureVariableDouble \
            getFeatureVariableInteger getFeatureVariableJSON getFeatureVariableString getAllFeatureVariables \
            useFeature OptimizelyFeature.feature OptimizelyExperiment.experiment",
        common: "decide decideAsync decideForKeys decideForKeysAsync getVariation",
        traced: "activate useDecision useExperiment",
        ..NONE
    },
    Sdk {
        name: "PostHog",
        packages: "@posthog/* posthog-*",
        clients: "posthog",
        distinct: "isFeatureEnabled getFeatureFlag getFeatureFlagPayload getFeatureFlagResult useFeatureFlagEnabled \
            useFeatureFlagPayload useFeatureFlagResult useFeatureFlagVariantKey useFeatureFlag PostHogFeature.flag",
        traced: "isEnabled getFlag getFlagPayload getRemoteConfigPayload",
        ..NONE
    },
    Sdk {
        name: "OpenFeature",
        packages: "@openfeature/*",
        clients: "openfeature",
        distinct: "useFlag useSuspenseFlag useBooleanFlagValue useStringFlagValue useNumberFlagValue \
            useObjectFlagValue useBooleanFlagDetails useStringFlagDetails useNumberFlagDetails useObjectFlagDetails",
        common: "getBooleanValue getStringValue getNumberValue getObjectValue getBooleanDetails getStringDetails \
            getNumberDetails getObjectDetails",
        traced: "FeatureFlag.flagKey",
        ..NONE
    },
    Sdk {
        name: "Vercel Flags",
        packages: "flags @vercel/flags",
        traced: "flag.key unstable_flag.key",
        defines: "flag unstable_flag",
        ..NONE
    },
    Sdk {
        name: "Eppo",
        packages: "@eppo/*",
        clients: "eppo",
        distinct: "getBooleanAssignment getBoolAssignment getStringAssignment getNumericAssignment \
            getIntegerAssignment getJSONAssignment getBooleanAssignmentDetails getStringAssignmentDetails \
            getNumericAssignmentDetails getIntegerAssignmentDetails getJSONAssignmentDetails getBanditAction",
        ..NONE
    },
    Sdk {
        name: "Firebase Remote Config",
        packages: "firebase/remote-config @firebase/remote-config firebase-admin/remote-config \
            @react-native-firebase/remote-config @angular/fire/remote-config",
        clients: "remoteconfig",
        common: "getValue getBoolean getString getNumber",
        shifts_from: 2,
        ..NONE
    },
    Sdk {
        name: "DevCycle",
        packages: "@devcycle/*",
        clients: "devcycle dvc",
        distinct: "useDVCVariable",
        common: "variable variableValue",
        traced: "useVariable useVariableValue getVariableValue",
        shifts_from: 3,
        ..NONE
    },
    Sdk {
        name: "Amplitude",
        packages: "@amplitude/experiment-*",
        clients: "amplitude experiment",
        common: "variant",
        ..NONE
    },
    Sdk { name: "Hypertune", packages: "hypertune", clients: "hypertune", accessor_key: "fallback", ..NONE },
    Sdk {
        name: "Reflag",
        packages: "@reflag/* @bucketco/*",
        distinct: "useFlag useFeature",
        traced: "getFlag",
        ..NONE
    },
    Sdk {
        name: "Azure App Configuration",
        packages: "@microsoft/feature-management",
        common: "isEnabled getVariant",
        ..NONE
    },
    Sdk {
        name: "Flipt",
        packages: "@flipt-io/*",
        clients: "flipt",
        common: "evaluateBoolean.flagKey evaluateVariant.flagKey",
        ..NONE
    },
    Sdk { name: "Flagged", packages: "flagged", distinct: "useFeature", traced: "withFeature Feature.name", ..NONE },
    Sdk {
        distinct: "useFlag useFeature useFeatureFlag useFeatureToggle getFeatureFlag hasFeatureFlag isFeatureEnabled \
            isFeatureFlagEnabled isFlagEnabled",
        common: "isEnabled",
        ..NONE
    },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    Distinct,
    Common,
    Traced,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct SdkCall {
    pub sdk: &'static Sdk,
    pub tier: Tier,
    pub key: Option<&'static str>,
}

impl Sdk {
    pub fn of_specifier(specifier: &str) -> Option<&'static Self> {
        let specifier = specifier.strip_prefix("npm:").unwrap_or(specifier);
        let is_named_by = |package: &str| match package.strip_suffix('*') {
            Some(start) => specifier.starts_with(start),
            None => specifier.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '@'])),
        };
        SDKS.iter().find(|sdk| sdk.packages.split_whitespace().any(is_named_by))
    }

    pub fn calls(&'static self) -> impl Iterator<Item = (&'static str, SdkCall)> {
        let tiers = [(Tier::Distinct, self.distinct), (Tier::Common, self.common), (Tier::Traced, self.traced)];
        tiers.into_iter().flat_map(move |(tier, calls)| {
            calls.split_whitespace().map(move |call| {
                let (name, key) = call.split_once('.').map_or((call, None), |(name, key)| (name, Some(key)));
                (name, SdkCall { sdk: self, tier, key })
            })
        })
    }

    pub fn is_definer(&self, call: &str) -> bool {
        self.defines.split_whitespace().any(|name| name == call)
    }

    pub fn label(&self) -> Option<&'static str> {
        Some(self.name).filter(|name| !name.is_empty())
    }
}

impl PartialEq for Sdk {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
