-- A call that belongs to no run is its mail's project's.
create or replace view public.costs with (security_invoker) as
  select date_trunc('hour', started_at) as hour, run_id, agent_id, count(*) as calls, sum(tokens)::bigint as tokens,
    sum(cost_usd) as cost_usd, count(*) filter (where cost_usd is null and tokens > 0) as unpriced,
    count(*) filter (where estimated) as estimated,
    case when run_id is null then (select project_id from public.mail where chain = calls.chain limit 1)
      else (select project_id from public.runs where id = calls.run_id) end as project_id
  from public.calls group by 1, 2, 3, 9;
