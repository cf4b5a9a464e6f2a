function slurm_job_submit(job, parts, uid)
    if job.min_mem_per_node == nil and job.min_mem_per_cpu == nil then job.min_mem_per_cpu = 1500 end
    if job.time_limit == 5 then job.begin_time = os.time() + 70 end
    if job.min_cpus > 8 then slurm.log_user('too large') return slurm.ERROR end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
