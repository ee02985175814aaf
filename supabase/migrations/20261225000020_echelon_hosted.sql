-- For a hosted project: a way to notice lost Realtime events, and a bounded life for old detail.

-- Enough of the company's state, in few bytes, for a page to tell whether its own copy is current.
create view public.pulse with (security_invoker) as select
  exists (select from public.host_status where online) as online,
  (select halted from public.company) as halted,
  (select count(*) from public.calls where ended_at is null)::integer as calls,
  (select coalesce(jsonb_agg(id), '[]') from (
    select id from public.messages where msg_type in
      ('user_message', 'decision', 'control', 'agent_message', 'approval_request', 'report', 'alert')
    order by id desc limit 10) as latest) as messages,
  (select coalesce(jsonb_agg(jsonb_build_object('id', id, 'updated_at', updated_at, 'stages', (
      select coalesce(string_agg(stage, ' ' order by position), '') from public.tasks where run_id = runs.id))), '[]')
    from public.runs where status in ('queued', 'active', 'waiting', 'paused')) as runs;

revoke all on public.pulse from public, anon, authenticated, service_role;
grant select on public.pulse to authenticated, service_role;

-- Hosted Supabase may grant new sequences to every API role. An identity column needs no such grant.
revoke all on sequence public.projects_id_seq, public.messages_id_seq, public.runs_id_seq, public.mail_id_seq,
  public.schedules_id_seq from public, anon, authenticated, service_role;

-- The ended runs whose detail has been removed.
create table engine.trimmed (
  run_id bigint primary key references public.runs (id)
);
alter table engine.trimmed enable row level security;
