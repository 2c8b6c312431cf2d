import { program } from '@davit/testbed';

/** Before any test, so that no test's time limit has to cover a download. */
export default async function fetchPrograms() {
  for (const name of ['etcd', 'kube-apiserver', 'kubectl', 'helm', 'kustomize']) await program(name);
}
