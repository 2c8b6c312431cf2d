import { DavitError, isRecord, listAt, stringAt } from '@davit/api';
import { assess, type HealthRule, type Verdict } from '@davit/health';
import { readDocuments } from '@davit/manifest';

type Judged = { kind: string; name: string } & Verdict;

/** A verdict on each object of a text, in order. Unlike a manifest, an excerpt that lacks its name is welcome. */
export function judgeText(text: string, file: string, rules: HealthRule[]): Judged[] {
  return readDocuments(text, file).flatMap((document) => {
    const judge = (value: unknown, path: (string | number)[]): Judged[] => {
      if (Array.isArray(value)) return value.flatMap((item, index) => judge(item, [...path, index]));
      if (!isRecord(value) || !['kind', 'apiVersion', 'metadata', 'status'].some((field) => field in value)) {
        throw new DavitError('invalid-input', `${document.placeOf(path)}: expected a Kubernetes object`);
      }
      const kind = stringAt(value, 'kind') ?? '';
      const name = stringAt(value, 'metadata', 'name') ?? '';
      if (name || !kind.endsWith('List')) return [{ kind, name, ...assess(value, { rules }) }];
      const inherited = kind === 'List' ? {} : { apiVersion: value.apiVersion, kind: kind.slice(0, -'List'.length) };
      const items = listAt(value, 'items').map((item) => (isRecord(item) ? { ...inherited, ...item } : item));
      return judge(items, [...path, 'items']);
    };
    return judge(document.value, []);
  });
}
