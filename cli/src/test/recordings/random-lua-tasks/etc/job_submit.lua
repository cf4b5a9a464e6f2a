function slurm_job_submit(job, parts, uid)
    if job.time_limit == 5 then job.begin_time = os.time() + 70 end
    if job.num_tasks == 2 then job.num_tasks = 1 job.min_cpus = 1 job.min_nodes = 1 job.max_nodes = 1 end
    if job.partition == nil and job.time_limit < 5 and parts.urgent then job.partition = 'urgent' end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
