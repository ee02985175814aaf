-- The pulse also shows whether a page has missed an update to the open permissions or to a change.

create or replace view public.pulse with (security_invoker) as select
  exists (select from public.host_status where online) as online,
  (select halted from public.company) as halted,
  (select count(*) from public.calls where ended_at is null)::integer as calls,
  (select coalesce(jsonb_agg(id), '[]') from (
    select id from public.messages where msg_type in
      ('user_message', 'decision', 'control', 'agent_message', 'approval_request', 'report', 'alert')
    order by id desc limit 10) as latest) as messages,
  (select coalesce(jsonb_agg(jsonb_build_object('id', id, 'updated_at', updated_at, 'stages', (
      select coalesce(string_agg(stage, ' ' order by position), '') from public.tasks where run_id = runs.id))), '[]')
    from public.runs where status in ('queued', 'active', 'waiting', 'paused')) as runs,
  (select requests from public.company) as requests,
  -- A checksum of when the pending changes, and the latest of the others, were updated.
  (select coalesce(sum(floor(extract(epoch from updated_at) * 1000)::bigint % 1000000), 0)::bigint from (
    select updated_at from public.changes where state = 'pending'
    union all
    select max(updated_at) from public.changes where state <> 'pending') as times) as changes;
