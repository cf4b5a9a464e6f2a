function slurm_job_submit(job, parts, uid)
    if job.tres_per_node == nil and job.tres_per_job == nil and not job.exc_nodes then job.exc_nodes = 'n3' end
    if job.qos == nil and job.user_name == 'bob' then job.qos = 'high' end
    if job.cpus_per_task == 2 and uid == 2003 then job.time_limit = 3 error('no') end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
