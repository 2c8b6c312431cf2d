import type { Plan } from '@davit/api';
import { useId } from 'react';
import { useReadOnlyReason } from '../data/use-cluster.ts';
import { Button } from '../ui/Button.tsx';
import { listed } from '../ui/wording.ts';
import { approvable, headline, isBlocked, objectsOf } from './reading.ts';
import { useConfirmation } from './use-confirmation.tsx';

interface ApprovalFormProps {
  plan: Plan;
  busy: boolean;
  onApprove: (confirm: string | undefined) => void;
  onCancel: () => void;
}

export function ApprovalForm({ plan, busy, onApprove, onCancel }: ApprovalFormProps) {
  const noteId = useId();
  const readOnly = useReadOnlyReason(plan.cluster);
  const { field, confirmed, confirm } = useConfirmation(plan.cluster);
  const addons = approvable(plan);
  if (addons.length === 0 && !isBlocked(plan)) return <Button onClick={onCancel}>Go back</Button>;

  const refusal = readOnly ?? (addons.length === 0 ? 'The plan is blocked, so it cannot be approved.' : undefined);
  const skipped = plan.addons.filter(({ blockers }) => blockers.length > 0).map(({ name }) => name);
  const destroys = objectsOf(addons).some(({ action }) => action === 'delete' || action === 'replace');
  const promise =
    skipped.length > 0
      ? `This skips what is blocked: ${listed(skipped)}.`
      : 'Exactly this is applied. If the cluster has moved, you get a fresh plan instead.';

  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onApprove(confirm);
      }}
    >
      {!refusal && field}
      <Button
        type="submit"
        variant={destroys ? 'danger' : 'primary'}
        disabled={refusal !== undefined || !confirmed}
        busy={busy}
        aria-describedby={noteId}
        className="min-h-9 wrap-anywhere"
      >
        {headline(plan.action, addons.length > 0 ? addons : plan.addons)} on {plan.cluster}
      </Button>
      <Button onClick={onCancel}>Cancel</Button>
      <p id={noteId} className={`mt-1 wrap-anywhere ${refusal ? 'font-medium' : 'text-xs text-muted'}`}>
        {refusal ?? promise}
      </p>
    </form>
  );
}
