import type { AddonInfo, AddonSettings } from '@davit/api';
import { FieldRow, type Labelling } from '../../schema-form/FieldRow.tsx';
import { Panel } from '../../ui/Panel.tsx';

interface OverridesPanelProps {
  info: AddonInfo;
  draft: AddonSettings;
  onChange: (draft: AddonSettings) => void;
}

export function OverridesPanel({ info, draft, onChange }: OverridesPanelProps) {
  const input = (labelling: Labelling, placeholder: string, value = '', change: (text: string) => AddonSettings) => (
    <input
      {...labelling}
      spellCheck={false}
      placeholder={placeholder}
      value={value}
      onChange={({ target }) => onChange({ ...draft, ...change(target.value) })}
      className="input font-mono text-xs"
    />
  );
  return (
    <Panel title="Namespace and images" aside={<span className="text-xs text-muted">Empty means the default</span>}>
      <div className="divide-y">
        <FieldRow label="Namespace" description="For objects that name none." faults={[]}>
          {(labelling) => input(labelling, info.namespace, draft.namespace, (namespace) => ({ namespace }))}
        </FieldRow>
        <FieldRow label="Image repository" description="A mirror from which to pull every image instead." faults={[]}>
          {(labelling) => input(labelling, '', draft.imageRepository, (imageRepository) => ({ imageRepository }))}
        </FieldRow>
        {Object.entries(info.images).map(([key, { registry, image }]) => (
          <FieldRow key={key} label={`${key} image`} description="Its registry, then its name and tag." faults={[]}>
            {(labelling) => (
              <div className="grid gap-2 sm:grid-cols-[1fr_2fr]">
                {input({ 'aria-label': `Registry of ${key}` }, registry, draft.registries?.[key], (text) => ({
                  registries: { ...draft.registries, [key]: text },
                }))}
                {input(labelling, image, draft.images?.[key], (text) => ({ images: { ...draft.images, [key]: text } }))}
              </div>
            )}
          </FieldRow>
        ))}
      </div>
    </Panel>
  );
}
