function slurm_job_submit(job)
    local words = {}
    for _, field in ipairs({ "num_tasks", "min_nodes", "max_nodes", "min_cpus", "pn_min_cpus", "cpus_per_task" }) do
        words[#words + 1] = string.format("%s=%d", field, job[field])
    end
    slurm.log_user("%s", table.concat(words, " "))
    return slurm.ERROR
end

function slurm_job_modify() return slurm.SUCCESS end
