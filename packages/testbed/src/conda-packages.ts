export const TOFU_PACKAGES = ['opentofu=1.11.5', 'terraform-provider-google=7.33.0'];
/** For the Compute API's discovery document, which it ships. */
export const DISCOVERY_PACKAGES = ['google-api-python-client=2.193.0'];
export const S3_PACKAGES = ['seaweedfs'];
