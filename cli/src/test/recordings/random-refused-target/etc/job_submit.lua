function slurm_job_submit(job, parts, uid)
    if job.time_limit > 4 then job.time_limit = 2 end
    if job.cpus_per_task == 2 and uid == 2003 then job.time_limit = 3 error('no') end
    if job.default_account == 'physics' and job.min_cpus <= 2 then job.nice = slurm.NICE_OFFSET + 5000 end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
