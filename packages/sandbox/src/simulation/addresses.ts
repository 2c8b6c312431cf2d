// All within 198.18.0.0/15, which is reserved for benchmarks. Loopback addresses may not enter EndpointSlices.

export function nodeAddress(index: number): string {
  return `198.19.255.${index + 1}`;
}

/** Hands addresses out in turn, so that one is not given again while a watch has yet to show it as taken. */
function addressPool(secondOctet: number, blocks: number): (taken: Set<string | undefined>) => string {
  let turn = 0;
  return (taken) => {
    for (let tries = 0; tries < blocks * 254; tries++) {
      const index = turn++ % (blocks * 254);
      const address = `198.${secondOctet}.${Math.floor(index / 254)}.${(index % 254) + 1}`;
      if (!taken.has(address)) return address;
    }
    throw new Error('The sandbox has no address left.');
  };
}

export const podAddresses = () => addressPool(18, 256);
export const loadBalancerAddresses = () => addressPool(19, 255);
