import type { Findings } from '@davit/manifest';
import { baseDomainOf, cloudOf, domainOf, onPremisesOf, platformOf, workerCount } from './facts.ts';
import { DOMAIN_RULE, isDomain } from './fields.ts';
import { CAPABILITY_SETS, type InstallConfig } from './schema.ts';

export function checkCluster(config: InstallConfig, findings: Findings): void {
  checkNames(config, findings);
  checkControlPlane(config, findings);
  checkCompute(config, findings);
  checkPublishing(config, findings);
  checkCapabilities(config, findings);
  if (config.featureGates?.length && config.featureSet !== 'CustomNoUpgrade') {
    findings.error(['featureGates'], 'needs featureSet CustomNoUpgrade');
  }
  if (config.credentialsMode && !cloudOf(config) && !config.platform.nutanix) {
    findings.error(['credentialsMode'], 'is only for aws, gcp, azure and nutanix');
  }
}

function checkNames(config: InstallConfig, findings: Findings): void {
  const { name } = config.metadata;
  const refuse = (message: string) => findings.error(['metadata', 'name'], message);
  if (!isDomain(name)) refuse(DOMAIN_RULE);
  if (onPremisesOf(config) && name.includes('.')) refuse(`must have no dot on ${platformOf(config)}`);
  if ((config.platform.gcp ?? config.platform.azure) && !/^[a-z]/.test(name)) {
    refuse(`must start with a letter on ${platformOf(config)}`);
  }
  if (!isDomain(baseDomainOf(config))) findings.error(['baseDomain'], DOMAIN_RULE);
  if (domainOf(config).length > 253) findings.error(['baseDomain'], "with the cluster's name, exceeds 253 characters");
}

function checkControlPlane({ controlPlane, arbiter, platform }: InstallConfig, findings: Findings): void {
  const { replicas, fencing } = controlPlane;
  const refuse = (field: string, message: string) => findings.error(['controlPlane', field], message);
  if (replicas === 0) refuse('replicas', 'must be at least 1');
  if (replicas === 2 && !arbiter && !fencing)
    refuse('replicas', 'two need an arbiter pool, or two fencing credentials');
  if (fencing && !(platform.none ?? platform.baremetal ?? platform.external)) {
    refuse('fencing', 'is only for none, baremetal and external');
  }
  if (fencing && (replicas !== 2 || arbiter)) refuse('fencing', 'is only for two replicas without an arbiter');
  if (fencing && fencing.credentials.length !== 2) {
    findings.error(['controlPlane', 'fencing', 'credentials'], 'must have two entries');
  }
  if (arbiter && !platform.baremetal) findings.error(['arbiter'], 'is only for baremetal');
  if (arbiter?.fencing) findings.error(['arbiter', 'fencing'], 'is only for the control plane');
  if (arbiter?.replicas === 0) findings.error(['arbiter', 'replicas'], 'must be at least 1');
  if (arbiter && replicas === 1) refuse('replicas', 'must be at least 2 with an arbiter');
}

function checkCompute(config: InstallConfig, findings: Findings): void {
  const names = config.platform.aws ? ['worker', 'edge'] : ['worker'];
  config.compute.forEach(({ name = '', fencing }, index) => {
    if (!names.includes(name)) findings.error(['compute', index, 'name'], `must be ${names.join(' or ')}`);
    if (fencing) findings.error(['compute', index, 'fencing'], 'is only for the control plane');
  });
  findings.unique(
    config.compute.map(({ name }) => name),
    (index) => ['compute', index, 'name'],
    'name',
  );
  if (workerCount(config) === 0)
    findings.warn(['compute'], 'there are no workers, so the control plane is made schedulable');
}

function checkPublishing(config: InstallConfig, findings: Findings): void {
  const { publish, operatorPublishingStrategy: strategy } = config;
  const path = ['operatorPublishingStrategy'];
  if (publish === 'Internal' && !cloudOf(config))
    findings.error(['publish'], 'Internal is only for aws, gcp and azure');
  if (publish !== 'Mixed') {
    if (strategy) findings.error(path, 'needs publish: Mixed');
  } else if (!config.platform.azure) findings.error(['publish'], 'Mixed is only for azure');
  else if (!strategy) findings.error(path, 'is required with publish: Mixed');
  else if (strategy.apiserver === 'Internal' && strategy.ingress === 'Internal') {
    findings.error(path, 'makes both parts internal; use publish: Internal');
  }
}

function checkCapabilities({ capabilities = {} }: InstallConfig, findings: Findings): void {
  const { baselineCapabilitySet: baseline, additionalEnabledCapabilities: added = [] } = capabilities;
  const enabled = (name: string, since: string) =>
    added.includes(name) || CAPABILITY_SETS.indexOf(baseline || 'vCurrent') >= CAPABILITY_SETS.indexOf(since);
  const lacking = [
    !enabled('Ingress', 'v4.16') && 'Ingress',
    enabled('marketplace', 'v4.11') &&
      !enabled('OperatorLifecycleManager', 'v4.15') &&
      'OperatorLifecycleManager, which marketplace needs',
  ].filter(Boolean);
  if (lacking.length > 0) {
    findings.error(['capabilities', 'additionalEnabledCapabilities'], `must include ${lacking.join(' and ')}`);
  }
}
