export { type Lister, podsOf, relatedTo } from '@davit/kube';
