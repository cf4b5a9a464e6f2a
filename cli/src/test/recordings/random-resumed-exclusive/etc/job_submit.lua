function slurm_job_submit(job, parts, uid)
    if job.min_nodes ~= slurm.NO_VAL and job.min_nodes > 1 then job.shared = 0 end
    if job.partition == nil and job.time_limit < 5 and parts.urgent then job.partition = 'urgent' end
    if job.qos == nil and job.user_name == 'bob' then job.qos = 'high' end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
